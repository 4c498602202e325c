package io.pocketbus.bench.contender;

import java.nio.file.Path;
import java.time.Duration;
import java.util.function.LongConsumer;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.client.ClientConsumer;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.api.core.client.ClientProducer;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.api.core.client.ServerLocator;
import org.apache.activemq.artemis.core.config.Configuration;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.core.server.ActiveMQServers;
import org.apache.activemq.artemis.core.server.JournalType;

/** Artemis with its journal. By default it would skip most syncs on settlement, and delay the others by a timer. */
final class DurableArtemis implements Broker {
    private final boolean transacted;
    private final ActiveMQServer server;
    private final ServerLocator locator;

    DurableArtemis(Path directory, Durable use) throws Exception {
        transacted = use.inBatches();
        Configuration configuration = ArtemisBroker.configuration(ArtemisBroker.IN_VM + ";protocols=CORE")
                .setPersistenceEnabled(true)
                .setThreadPoolMaxSize(Integer.getInteger("artemis.threads", 2))
                .setJournalType(JournalType.NIO)
                .setJournalDatasync(true)
                .setJournalSyncTransactional(true)
                .setJournalSyncNonTransactional(true)
                .setJournalMinFiles(4)
                .setJournalPoolFiles(10)
                .setJournalBufferTimeout_NIO(Integer.getInteger("artemis.bufferTimeout", gatheringNanos(use)));
        configuration.setBrokerInstance(directory.toFile());
        server = ActiveMQServers.newActiveMQServer(configuration, true);
        server.start();
        locator = ArtemisBroker.locator()
                .setBlockOnDurableSend(true)
                .setBlockOnAcknowledge(!transacted)
                .setAckBatchSize(0);
        if (use == Durable.BACKLOG) {
            // With no limit, the first receive would wait behind the delivery of the whole backlog.
            locator.setConsumerWindowSize(1 << 20);
        }
    }

    /** How long its journal gathers writes: the best of a sweep from 0 to 500 µs, on a disk that syncs in 90 µs. */
    private static int gatheringNanos(Durable use) {
        return switch (use) {
            case ONE_THREAD -> 0;
            case MANY_THREADS -> 200_000;
            case BATCHES, BACKLOG -> 20_000;
        };
    }

    @Override
    public Queue queue(String name, boolean sessions) throws Exception {
        server.createQueue(
                QueueConfiguration.of(name).setRoutingType(RoutingType.ANYCAST).setDurable(true), true);
        return new Queue() {
            @Override
            public Producer producer() throws Exception {
                ClientSession session = session();
                return new Sending(session, session.createProducer(name));
            }

            @Override
            public Consumer consumer() throws Exception {
                ClientSession session = session();
                return new Receiving(session.start(), session.createConsumer(name));
            }
        };
    }

    @Override
    public Topic topic(String name) {
        throw new UnsupportedOperationException("No durable row has a topic.");
    }

    @Override
    public void stop() throws Exception {
        locator.close();
        server.stop();
    }

    private ClientSession session() throws Exception {
        return locator.createSessionFactory().createSession(!transacted, !transacted);
    }

    private record Sending(ClientSession session, ClientProducer producer) implements Producer {
        @Override
        public void send(long number) throws ActiveMQException {
            producer.send(ArtemisBroker.order(session.createMessage(true), number));
        }

        @Override
        public void sendBatch(long first, int count) throws Exception {
            Producer.super.sendBatch(first, count);
            session.commit();
        }
    }

    private record Receiving(ClientSession session, ClientConsumer consumer) implements Consumer {
        @Override
        public boolean receive(Duration wait, LongConsumer handler) throws ActiveMQException {
            ClientMessage message = consumer.receive(wait.toMillis());
            if (message == null) {
                return false;
            }
            handler.accept(ArtemisBroker.numberOf(message));
            message.individualAcknowledge();
            return true;
        }

        @Override
        public void receiveAll(int count, LongConsumer handler) throws Exception {
            Consumer.super.receiveAll(count, handler);
            if (!session.isAutoCommitAcks()) {
                session.commit();
            }
        }
    }
}
