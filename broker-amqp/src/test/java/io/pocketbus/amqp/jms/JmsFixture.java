package io.pocketbus.amqp.jms;

import static org.assertj.core.api.Assertions.assertThat;

import com.azure.servicebus.jms.ServiceBusJmsConnectionFactory;
import com.azure.servicebus.jms.ServiceBusJmsConnectionFactorySettings;
import io.pocketbus.admin.AuthorizationRule.Right;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.HeldMessage;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import io.pocketbus.core.VirtualTime;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;

/** A namespace that needs a key, on a virtual clock in the past, and the two ways in which JMS clients reach it. */
abstract class JmsFixture {
    static final String KEY_NAME = "RootManageSharedAccessKey";
    static final String KEY = "c2VjcmV0";
    static final long PATIENCE_MILLIS = 20_000;

    final VirtualTime time = VirtualTime.startingAt(Instant.parse("2020-01-01T00:00:00Z"));
    Pocketbus bus;
    AmqpEndpoint endpoint;
    private final List<Connection> connections = new ArrayList<>();

    void start(Tier tier) {
        start(Pocketbus.builder().tier(tier));
    }

    void start(Pocketbus.Builder namespace) {
        bus = namespace.time(time).trace(true).build();
        endpoint = AmqpEndpoint.builder(bus)
                .key(KEY_NAME, KEY)
                .key("user", KEY, Right.SEND, Right.LISTEN)
                .start();
    }

    @AfterEach
    void stop() throws JMSException {
        for (Connection connection : connections) {
            connection.close();
        }
        connections.clear();
        bus.close();
    }

    /** Plain Qpid JMS, which gets JMS 1.1 mode. */
    JmsConnectionFactory qpid(int prefetch) {
        return new JmsConnectionFactory(
                KEY_NAME, KEY, "amqp://localhost:" + endpoint.port() + "?jms.prefetchPolicy.all=" + prefetch);
    }

    /** Microsoft's library over TLS, which asks for JMS 2.0 mode. */
    ServiceBusJmsConnectionFactory microsoft() {
        return microsoft(KEY_NAME, new ServiceBusJmsConnectionFactorySettings());
    }

    ServiceBusJmsConnectionFactory microsoft(String keyName, ServiceBusJmsConnectionFactorySettings settings) {
        endpoint.trustInThisJvm();
        settings.setShouldReconnect(false);
        return new ServiceBusJmsConnectionFactory(keyName, KEY, endpoint.fullyQualifiedNamespace(), settings);
    }

    Connection connect(ConnectionFactory factory) throws JMSException {
        return connect(factory, null);
    }

    Connection connect(ConnectionFactory factory, String clientId) throws JMSException {
        Connection connection = factory.createConnection();
        connections.add(connection);
        if (clientId != null) {
            connection.setClientID(clientId);
        }
        connection.start();
        return connection;
    }

    /** Sends a text message for each text, which is also its property {@code colour}. */
    static void send(Session session, Destination to, String... texts) throws JMSException {
        try (MessageProducer producer = session.createProducer(to)) {
            for (String text : texts) {
                Message message = session.createTextMessage(text);
                message.setStringProperty("colour", text);
                producer.send(message);
            }
        }
    }

    static Message next(MessageConsumer consumer) throws JMSException {
        Message message = consumer.receive(PATIENCE_MILLIS);
        assertThat(message).as("the next message").isNotNull();
        return message;
    }

    static List<String> drain(MessageConsumer consumer) throws JMSException {
        List<String> texts = new ArrayList<>();
        for (Message message = consumer.receiveNoWait(); message != null; message = consumer.receiveNoWait()) {
            texts.add(message.getBody(String.class));
        }
        return texts;
    }

    List<String> bodies(String path) {
        return bus.inspect(path).stream()
                .map(held -> held.message().bodyAsString())
                .toList();
    }

    List<Integer> deliveryCounts(String path) {
        return bus.inspect(path).stream().map(HeldMessage::deliveryCount).toList();
    }

    /** Qpid awaits no answer to an acknowledgement. */
    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(2))
                .atMost(Duration.ofMillis(PATIENCE_MILLIS))
                .untilAsserted(assertion);
    }
}
