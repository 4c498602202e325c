package io.pocketbus.amqp.server;

import io.pocketbus.core.Pocketbus;

/** Loads the engine and the configuration reader on a second core, while picocli loads on the first. */
final class Rehearsal extends Thread {
    Rehearsal() {
        super("pocketbus-rehearsal");
        setDaemon(true);
    }

    @Override
    public void run() {
        Pocketbus.builder()
                .configResource("io/pocketbus/amqp/server/rehearsal.json")
                .build()
                .close();
    }
}
