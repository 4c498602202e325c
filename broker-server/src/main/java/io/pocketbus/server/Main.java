package io.pocketbus.server;

import java.util.concurrent.atomic.AtomicBoolean;

/** Runs the standalone server until the process is told to stop. */
public final class Main {
    private Main() {}

    /** Exits with 0 when stopped, with 1 if the server could not start or has died, and with 2 for a bad option. */
    public static void main(String[] args) {
        System.getProperties().putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "warn");
        // Spares Netty from starting the flight recorder's machinery, for events about its buffers.
        System.setProperty("io.pocketbus.shaded.netty.jfr.enabled", "false");
        ServerCommand.Outcome outcome = new ServerCommand(System.getenv(), System.out, System.err).run(args);
        Server server = outcome.server();
        if (server == null) {
            System.exit(outcome.status());
            return;
        }
        serve(server);
    }

    /** Announces the server, and ends the process when it is told to stop or its endpoint is gone. */
    static void serve(Server server) {
        AtomicBoolean toldToStop = new AtomicBoolean();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(server, toldToStop), "pocketbus-shutdown"));
        System.out.println(server.announcement());
        System.err.println(server.explorerNotice());
        server.endpoint()
                .whenClosed()
                .exceptionally(died -> null)
                .toCompletableFuture()
                .join();
        if (!toldToStop.get()) {
            try {
                System.err.println("pocketbus: The endpoint has stopped serving. The log above says why.");
            } finally {
                // Exiting would run the hook, which reports success.
                Runtime.getRuntime().halt(1);
            }
        }
    }

    private static void stop(Server server, AtomicBoolean toldToStop) {
        toldToStop.set(true);
        server.close();
        // The JVM would report SIGTERM as 143, which service managers take for a failure.
        Runtime.getRuntime().halt(0);
    }
}
