package io.pocketbus.bench.wire;

import io.pocketbus.bench.contender.ArtemisBroker;
import io.pocketbus.bench.measure.Jvm;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.core.config.Configuration;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.core.server.ActiveMQServers;

/** Artemis as a server. Its arguments are the number of queues, and one or two acceptors. */
final class ArtemisServer {
    static final String READY = "Artemis is ready";

    private ArtemisServer() {}

    public static void main(String[] arguments) throws Exception {
        Jvm.exitOnFailure();
        Configuration configuration = ArtemisBroker.configuration(arguments[1]);
        if (arguments.length > 2) {
            configuration.addAcceptorConfiguration("tls", arguments[2]);
        }
        ActiveMQServer server = ActiveMQServers.newActiveMQServer(configuration, false);
        server.start();
        for (int i = 0; i < Integer.parseInt(arguments[0]); i++) {
            server.createQueue(QueueConfiguration.of(Server.queue(i))
                    .setRoutingType(RoutingType.ANYCAST)
                    .setDurable(false));
        }
        System.out.println(READY);
        Thread.currentThread().join();
    }
}
