package io.pocketbus.bench.contender;

import java.time.Duration;
import java.util.function.LongConsumer;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ActiveMQClient;
import org.apache.activemq.artemis.api.core.client.ClientConsumer;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.api.core.client.ClientProducer;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.api.core.client.ClientSessionFactory;
import org.apache.activemq.artemis.api.core.client.ServerLocator;
import org.apache.activemq.artemis.core.config.Configuration;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.core.server.ActiveMQServers;
import org.apache.activemq.artemis.core.settings.impl.AddressFullMessagePolicy;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;

/** Artemis in the JVM, through its core API, with everything that it can do without switched off. */
public final class ArtemisBroker implements Broker {
    static final String IN_VM = "vm://0?bufferPooling=false";
    private static final int UNLIMITED = -1;

    /** Enough for an encoded order. By default each message allocates 1,500 bytes. */
    private static final int MESSAGE_BUFFER_BYTES = 512;

    private static final SimpleString REGION = SimpleString.of("region");
    private static final SimpleString PRODUCT = SimpleString.of("product");
    private static final SimpleString AMOUNT = SimpleString.of("amount");

    private final ActiveMQServer server;
    private final ServerLocator locator;
    private final ClientSessionFactory connection;

    static Broker start() throws Exception {
        return new ArtemisBroker();
    }

    /** Returns the settings of a tuned server that listens at the given address. */
    @SuppressWarnings("deprecation") // Asynchronous connection execution is faster off, and has no other switch.
    public static Configuration configuration(String acceptor) throws Exception {
        return new ConfigurationImpl()
                .setPersistenceEnabled(false)
                .setSecurityEnabled(false)
                .setJMXManagementEnabled(false)
                .setCriticalAnalyzer(false)
                .setMaxDiskUsage(UNLIMITED)
                .setGlobalMaxSize(UNLIMITED)
                .setEnabledAsyncConnectionExecution(false)
                .setThreadPoolMaxSize(1)
                .addAddressSetting(
                        "#", new AddressSettings().setAddressFullMessagePolicy(AddressFullMessagePolicy.FAIL))
                .addAcceptorConfiguration("bench", acceptor);
    }

    private ArtemisBroker() throws Exception {
        server = ActiveMQServers.newActiveMQServer(configuration(IN_VM + ";protocols=CORE"), false);
        server.start();
        locator = locator();
        connection = locator.createSessionFactory();
    }

    static ServerLocator locator() throws Exception {
        return ActiveMQClient.createServerLocator(IN_VM)
                .setBlockOnNonDurableSend(false)
                .setBlockOnAcknowledge(false)
                .setProducerWindowSize(UNLIMITED)
                .setConsumerWindowSize(UNLIMITED)
                .setInitialMessagePacketSize(MESSAGE_BUFFER_BYTES)
                .setUseGlobalPools(false)
                .setThreadPoolMaxSize(2);
    }

    static ClientMessage order(ClientMessage message, long number) {
        message.getBodyBuffer().writeBytes(Order.body(number));
        message.putStringProperty(REGION, Order.region(number));
        message.putStringProperty(PRODUCT, Order.product(number));
        message.putIntProperty(AMOUNT, Order.amount(number));
        return message;
    }

    static long numberOf(ClientMessage message) {
        byte[] body = new byte[message.getBodySize()];
        message.getBodyBuffer().readBytes(body);
        return Order.numberOf(body, message.getIntProperty(AMOUNT));
    }

    @Override
    public Queue queue(String name, boolean sessions) throws Exception {
        server.createQueue(
                QueueConfiguration.of(name).setRoutingType(RoutingType.ANYCAST).setDurable(false));
        return new Queue() {
            @Override
            public Producer producer() throws ActiveMQException {
                return new ArtemisProducer(name, sessions);
            }

            @Override
            public Consumer consumer() throws ActiveMQException {
                return new ArtemisConsumer(name);
            }
        };
    }

    @Override
    public Topic topic(String name) {
        return new Topic() {
            @Override
            public Producer producer() throws ActiveMQException {
                return new ArtemisProducer(name, false);
            }

            @Override
            public Consumer subscribe(String subscription, Filter filter) throws Exception {
                server.createQueue(QueueConfiguration.of(subscription)
                        .setAddress(name)
                        .setRoutingType(RoutingType.MULTICAST)
                        .setFilterString(filter.sql())
                        .setDurable(false));
                return new ArtemisConsumer(subscription);
            }
        };
    }

    @Override
    public void stop() throws Exception {
        connection.close();
        locator.close();
        server.stop();
    }

    private final class ArtemisProducer implements Producer {
        private final ClientSession session = connection.createSession(true, true);
        private final ClientProducer producer;
        private final boolean grouped;

        ArtemisProducer(String address, boolean grouped) throws ActiveMQException {
            this.producer = session.createProducer(address);
            this.grouped = grouped;
        }

        @Override
        public void send(long number) throws ActiveMQException {
            ClientMessage message = order(session.createMessage(false), number);
            if (grouped) {
                message.setGroupID(Order.sessionId(number));
            }
            producer.send(message);
        }

        @Override
        public void flush() throws ActiveMQException {
            // A session answers in order, so any call that blocks will do.
            session.addressQuery(producer.getAddress());
        }
    }

    private final class ArtemisConsumer implements Consumer {
        private final ClientConsumer consumer;

        ArtemisConsumer(String queue) throws ActiveMQException {
            ClientSession session = connection.createSession(true, true);
            consumer = session.createConsumer(queue);
            session.start();
        }

        @Override
        public boolean receive(Duration wait, LongConsumer handler) throws ActiveMQException {
            ClientMessage message = consumer.receive(wait.toMillis());
            if (message == null) {
                return false;
            }
            handler.accept(numberOf(message));
            message.individualAcknowledge();
            return true;
        }
    }
}
