package io.pocketbus.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.Pocketbus;
import java.io.IOException;
import org.apache.qpid.protonj2.types.transport.Open;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.junit.jupiter.api.Test;

class DroppedConnectionCostTest {
    private static final int MANY_QUEUES = 1_000;

    @Test
    void aConnectionThatComesAndIsDroppedCostsTheSameHoweverManyQueuesThereAre() throws Exception {
        int withOneQueue = callsToServeAndDrop(1);
        int withManyQueues = callsToServeAndDrop(MANY_QUEUES);

        assertThat(withOneQueue).isPositive();
        // A visit to each queue takes at least one call for each.
        assertThat(withManyQueues).isLessThan(withOneQueue + MANY_QUEUES / 2);
    }

    private static int callsToServeAndDrop(int queues) throws Exception {
        try (CountedJvm server = new CountedJvm(Server.class, Integer.toString(queues))) {
            int port = Integer.parseInt(server.readLine());
            server.startCounting();
            lockAMessageAndHangUp(port);
            return server.exitAndCount();
        }
    }

    private static void lockAMessageAndHangUp(int port) throws IOException {
        try (RawPeer dropped = new RawPeer(port).greet().begin(new Open(), RawPeer.WIDE_WINDOW)) {
            dropped.credit(dropped.attachReceiver("queue-0", SenderSettleMode.UNSETTLED), 2, false);
            dropped.expectMessage();
            dropped.hangUp();
            dropped.expectEnd();
        }
        // One thread serves all connections, so it answers the next only when it has cleared up after the last.
        try (RawPeer next = new RawPeer(port)) {
            next.greet();
        }
    }

    public static final class Server {
        public static void main(String[] args) throws IOException {
            Pocketbus bus = Pocketbus.create();
            for (int i = 0; i < Integer.parseInt(args[0]); i++) {
                bus.admin().createQueue("queue-" + i);
            }
            bus.client().getQueueSender("queue-0").sendMessage(ServiceBusMessage.of("a"));
            System.out.println(AmqpEndpoint.start(bus).port());
            System.in.readAllBytes();
            System.exit(0);
        }
    }
}
