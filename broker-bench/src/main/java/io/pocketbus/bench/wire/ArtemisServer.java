package io.pocketbus.bench.wire;

import io.pocketbus.bench.contender.ArtemisBroker;
import io.pocketbus.bench.measure.Jvm;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;

/** Artemis as a server with an AMQP acceptor and one queue. Its argument is the port. */
final class ArtemisServer {
    static final String READY = "Artemis is ready";

    private ArtemisServer() {}

    public static void main(String[] arguments) throws Exception {
        Jvm.exitOnFailure();
        ArtemisBroker.startServer("tcp://" + Server.HOST + ":" + arguments[0] + "?protocols=AMQP")
                .createQueue(QueueConfiguration.of(Server.QUEUE)
                        .setRoutingType(RoutingType.ANYCAST)
                        .setDurable(false));
        System.out.println(READY);
        Thread.currentThread().join();
    }
}
