package io.pocketbus.bench.contender;

import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.ActiveMQSession;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.store.kahadb.KahaDBPersistenceAdapter;

/** ActiveMQ Classic with KahaDB. By default it would skip most syncs on settlement. */
final class DurableClassic implements Broker {
    private final boolean transacted;
    private final BrokerService service;
    private final ActiveMQConnectionFactory factory = ClassicBroker.factory();
    private final List<Connection> connections = new ArrayList<>();

    DurableClassic(Path directory, Durable use) throws Exception {
        System.setProperty("org.apache.activemq.kahaDB.files.skipMetadataUpdate", "true");
        transacted = use.inBatches();
        var store = new KahaDBPersistenceAdapter();
        store.setDirectory(directory.toFile());
        store.setJournalDiskSyncStrategy("always");
        store.setPreallocationStrategy("zeros");
        store.setConcurrentStoreAndDispatchQueues(false);
        service = ClassicBroker.service(use == Durable.MANY_THREADS ? Contender.Threads.MANY : Contender.Threads.ONE);
        if (use == Durable.BACKLOG) {
            // Its default cursor leaves the backlog on disk, and so starts much sooner.
            service.getDestinationPolicy().getDefaultEntry().setPendingQueuePolicy(null);
        }
        service.setPersistent(true);
        service.setDataDirectoryFile(directory.toFile());
        service.setPersistenceAdapter(store);
        service.start();
        factory.setUseAsyncSend(transacted);
        factory.setSendAcksAsync(transacted);
    }

    @Override
    public Queue queue(String name, boolean sessions) {
        var queue = new ActiveMQQueue(name);
        return new Queue() {
            @Override
            public Producer producer() throws JMSException {
                Session session = session();
                MessageProducer producer = session.createProducer(queue);
                producer.setDeliveryMode(DeliveryMode.PERSISTENT);
                producer.setDisableMessageTimestamp(true);
                return new Sending(session, producer);
            }

            @Override
            public Consumer consumer() throws JMSException {
                Session session = session();
                return new Receiving(session, new ClassicBroker.ClassicConsumer(session.createConsumer(queue)));
            }
        };
    }

    @Override
    public Topic topic(String name) {
        throw new UnsupportedOperationException("No durable row has a topic.");
    }

    @Override
    public void stop() throws Exception {
        for (Connection connection : connections) {
            connection.close();
        }
        service.stop();
    }

    private Session session() throws JMSException {
        Connection connection = factory.createConnection();
        connections.add(connection);
        connection.start();
        return connection.createSession(
                transacted, transacted ? Session.SESSION_TRANSACTED : ActiveMQSession.INDIVIDUAL_ACKNOWLEDGE);
    }

    private record Sending(Session session, MessageProducer producer) implements Producer {
        @Override
        public void send(long number) throws JMSException, IOException {
            producer.send(ClassicBroker.order(number));
        }

        @Override
        public void sendBatch(long first, int count) throws Exception {
            Producer.super.sendBatch(first, count);
            session.commit();
        }
    }

    private record Receiving(Session session, Consumer consumer) implements Consumer {
        @Override
        public boolean receive(Duration wait, LongConsumer handler) throws Exception {
            return consumer.receive(wait, handler);
        }

        @Override
        public void receiveAll(int count, LongConsumer handler) throws Exception {
            consumer.receiveAll(count, handler);
            if (session.getTransacted()) {
                session.commit();
            }
        }
    }
}
