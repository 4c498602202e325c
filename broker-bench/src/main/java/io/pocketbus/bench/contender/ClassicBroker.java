package io.pocketbus.bench.contender;

import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.io.IOException;
import java.time.Duration;
import java.util.function.LongConsumer;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.ActiveMQSession;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.region.policy.PolicyEntry;
import org.apache.activemq.broker.region.policy.PolicyMap;
import org.apache.activemq.broker.region.policy.VMPendingQueueMessageStoragePolicy;
import org.apache.activemq.broker.region.policy.VMPendingSubscriberMessageStoragePolicy;
import org.apache.activemq.command.ActiveMQBytesMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTopic;
import org.apache.activemq.util.ByteSequence;

/** ActiveMQ Classic over {@code vm://}, with everything that it can do without switched off. */
final class ClassicBroker implements Broker {
    /** More than any backlog. At the default of 1,000, a consumer that is full holds up dispatch. */
    private static final String WIDE_PREFETCH = "?consumer.prefetchSize=32766";

    private final BrokerService service;
    private final ActiveMQConnection connection;

    static {
        // Without this, the first id that Classic makes opens a socket and sleeps for 100 ms.
        System.setProperty("activemq.idgenerator.localport", "1");
    }

    static Broker start(Contender.Threads threads) throws Exception {
        return new ClassicBroker(threads);
    }

    private ClassicBroker(Contender.Threads threads) throws Exception {
        service = service(threads);
        service.start();
        connection = (ActiveMQConnection) factory().createConnection();
        connection.start();
    }

    static BrokerService service(Contender.Threads threads) {
        var service = new BrokerService();
        service.setPersistent(false);
        service.setUseJmx(false);
        service.setAdvisorySupport(false);
        service.setUseShutdownHook(false);
        service.setEnableStatistics(false);
        service.setDestinationPolicy(policies(threads));
        return service;
    }

    static ActiveMQConnectionFactory factory() {
        var factory = new ActiveMQConnectionFactory("vm://localhost?create=false&async=false");
        factory.setUseAsyncSend(true);
        factory.setCopyMessageOnSend(false);
        factory.setDispatchAsync(false);
        factory.setAlwaysSessionAsync(false);
        factory.setWatchTopicAdvisories(false);
        factory.setCheckForDuplicates(false);
        return factory;
    }

    static ActiveMQBytesMessage order(long number) throws IOException {
        // Not the JMS setters, which give every message a buffer of a kilobyte.
        var message = new ActiveMQBytesMessage();
        message.setContent(new ByteSequence(Order.body(number)));
        message.setProperty("region", Order.region(number));
        message.setProperty("product", Order.product(number));
        message.setProperty("amount", Order.amount(number));
        return message;
    }

    private static PolicyMap policies(Contender.Threads threads) {
        var policy = new PolicyEntry();
        policy.setEnableAudit(false);
        policy.setProducerFlowControl(false);
        policy.setExpireMessagesPeriod(0);
        policy.setOptimizedDispatch(threads != Contender.Threads.MANY);
        policy.setPendingQueuePolicy(new VMPendingQueueMessageStoragePolicy());
        policy.setPendingSubscriberPolicy(new VMPendingSubscriberMessageStoragePolicy());
        var policies = new PolicyMap();
        policies.setDefaultEntry(policy);
        return policies;
    }

    @Override
    public Queue queue(String name, boolean sessions) {
        var queue = new ActiveMQQueue(name);
        var source = sessions ? new ActiveMQQueue(name + WIDE_PREFETCH) : queue;
        return new Queue() {
            @Override
            public Producer producer() throws JMSException {
                return new ClassicProducer(queue, sessions);
            }

            @Override
            public Consumer consumer() throws JMSException {
                return new ClassicConsumer(session().createConsumer(source));
            }
        };
    }

    @Override
    public Topic topic(String name) {
        var topic = new ActiveMQTopic(name);
        return new Topic() {
            @Override
            public Producer producer() throws JMSException {
                return new ClassicProducer(topic, false);
            }

            @Override
            public Consumer subscribe(String subscription, Filter filter) throws JMSException {
                return new ClassicConsumer(session().createConsumer(topic, filter.sql()));
            }
        };
    }

    @Override
    public void stop() throws Exception {
        connection.close();
        service.stop();
    }

    private Session session() throws JMSException {
        return connection.createSession(false, ActiveMQSession.INDIVIDUAL_ACKNOWLEDGE);
    }

    private final class ClassicProducer implements Producer {
        private final MessageProducer producer;
        private final boolean grouped;

        ClassicProducer(Destination destination, boolean grouped) throws JMSException {
            this.grouped = grouped;
            producer = session().createProducer(destination);
            producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
            producer.setDisableMessageTimestamp(true);
        }

        @Override
        public void send(long number) throws JMSException, IOException {
            ActiveMQBytesMessage message = order(number);
            if (grouped) {
                message.setGroupID(Order.sessionId(number));
            }
            producer.send(message);
        }
    }

    record ClassicConsumer(MessageConsumer consumer) implements Consumer {
        @Override
        public boolean receive(Duration wait, LongConsumer handler) throws JMSException {
            var message = (ActiveMQBytesMessage) consumer.receive(wait.toMillis());
            if (message == null) {
                return false;
            }
            handler.accept(Order.numberOf(message.getContent().getData(), message.getIntProperty("amount")));
            message.acknowledge();
            return true;
        }
    }
}
