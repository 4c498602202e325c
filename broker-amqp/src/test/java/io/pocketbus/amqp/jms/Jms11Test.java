package io.pocketbus.amqp.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.behaviour.Proves;
import io.pocketbus.core.HeldMessage;
import io.pocketbus.core.Tier;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import jakarta.jms.TransactionRolledBackException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plain Qpid JMS on Standard, with a key. */
class Jms11Test extends JmsFixture {
    private Connection connection;
    private Session session;
    private Queue orders;
    private Topic events;

    @BeforeEach
    void open() throws JMSException {
        start(Tier.STANDARD);
        bus.admin()
                .createQueue(
                        "orders", QueueOptions.builder().maxDeliveryCount(3).build());
        bus.admin().createTopic("events");
        bus.admin().createSubscription("events", "audit");
        connection = connect(qpid(0), "shop");
        session = connection.createSession();
        orders = session.createQueue("orders");
        events = session.createTopic("events");
    }

    @Test
    @Proves("JMS-1")
    void jms2ModeIsRefusedBelowPremiumAndAWrongKeyAlways() {
        assertThatThrownBy(() -> connect(microsoft()))
                .hasMessageContainingAll("Premium", "pricing-tier=standard", "amqp:not-implemented");
        assertThatThrownBy(() -> qpid(0).createConnection(KEY_NAME, "wrong").start())
                .isInstanceOf(JMSSecurityException.class);
    }

    @Test
    @Proves("JMS-2")
    void whatNeedsJms2IsRefusedWithItsRemedyAndChangesNothing() throws JMSException {
        send(session, orders, "red");
        MessageProducer delayed = session.createProducer(orders);
        delayed.setDeliveryDelay(1_000);

        assertThatThrownBy(() -> session.createConsumer(orders, "colour = 'blue'"))
                .hasMessageContainingAll("selectors", "Tier.PREMIUM");
        assertThatThrownBy(() -> session.createBrowser(orders).getEnumeration())
                .hasMessageContainingAll("browsers", "peek");
        assertThatThrownBy(session::createTemporaryQueue).hasMessageContainingAll("temporary", "Tier.PREMIUM");
        assertThatThrownBy(() -> session.unsubscribe("audit")).hasMessageContainingAll("unsubscribe", "administration");
        assertThatThrownBy(() -> session.createSharedDurableConsumer(events, "audit"))
                .hasMessageContainingAll("shared", "Tier.PREMIUM");
        assertThatThrownBy(() -> session.createDurableSubscriber(events, "audit", null, true))
                .hasMessageContaining("noLocal");
        assertThatThrownBy(() -> delayed.send(session.createTextMessage("late")))
                .hasMessageContaining("delayed");
        assertThatThrownBy(() -> session.createProducer(session.createQueue("missing")))
                .isInstanceOf(InvalidDestinationException.class);

        assertThat(bodies("orders")).containsExactly("red");
        assertThat(bus.admin().listQueues()).hasSize(1);
        assertThat(bus.admin().listSubscriptions("events")).hasSize(1);
    }

    @Test
    @Proves("JMS-4")
    void anExistingSubscriptionIsReadByItsPathOrAsADurableSubscriber() throws JMSException {
        send(session, events, "red", "blue");

        try (MessageConsumer byPath = session.createConsumer(session.createQueue("events/Subscriptions/audit"))) {
            assertThat(next(byPath).getBody(String.class)).isEqualTo("red");
        }
        try (MessageConsumer byName = session.createDurableSubscriber(events, "audit")) {
            assertThat(drain(byName)).containsExactly("blue");
        }

        assertThatThrownBy(() -> session.createDurableSubscriber(events, "other"))
                .isInstanceOf(InvalidDestinationException.class);
        assertThatThrownBy(() -> session.createConsumer(events))
                .isInstanceOf(InvalidDestinationException.class)
                .hasMessageContaining("events/Subscriptions/NAME");
    }

    @ParameterizedTest
    @ValueSource(ints = {Session.AUTO_ACKNOWLEDGE, Session.CLIENT_ACKNOWLEDGE, Session.DUPS_OK_ACKNOWLEDGE})
    @Proves("JMS-5")
    void acknowledgingCompletes(int mode) throws JMSException {
        send(session, orders, "red");

        next(connection.createSession(mode).createConsumer(orders)).acknowledge();

        eventually(() -> assertThat(bodies("orders")).isEmpty());
    }

    @Test
    @Proves("JMS-5")
    void eachOutcomeIsOneSettlement() throws JMSException {
        MessageConsumer consumer =
                connection.createSession(Session.CLIENT_ACKNOWLEDGE).createConsumer(orders);
        send(session, orders, "red", "blue");

        acknowledge(next(consumer), 3);
        Message released = next(consumer);
        acknowledge(released, 4);
        Message abandoned = next(consumer);
        acknowledge(abandoned, 2);
        acknowledge(next(consumer), 5);

        assertThat(released.getJMSRedelivered()).isFalse();
        assertThat(abandoned.getIntProperty("JMSXDeliveryCount")).isEqualTo(2);
        eventually(() -> assertThat(bus.inspect("orders"))
                .extracting(HeldMessage::state)
                .containsExactly(ServiceBusMessageState.DEFERRED));
        assertThat(bodies("orders/$DeadLetterQueue")).containsExactly("red");
    }

    @ParameterizedTest
    @ValueSource(strings = {"consumer", "session", "connection"})
    @Proves("JMS-6")
    void closingGivesBackThePrefetchUncounted(String closed) throws JMSException {
        send(session, orders, "red", "blue", "green");
        Connection eager = connect(qpid(1_000));
        Session own = eager.createSession();
        MessageConsumer consumer = own.createConsumer(orders);
        next(consumer);

        switch (closed) {
            case "consumer" -> consumer.close();
            case "session" -> own.close();
            default -> eager.close();
        }

        assertThat(deliveryCounts("orders")).containsExactly(0, 0);
        assertThat(drain(session.createConsumer(orders))).containsExactly("blue", "green");
    }

    @Test
    @Proves("JMS-6")
    void closingAbandonsWhatWasReceivedAndNotAcknowledged() throws JMSException {
        send(session, orders, "red");
        try (Session own = connection.createSession(Session.CLIENT_ACKNOWLEDGE)) {
            next(own.createConsumer(orders));
        }

        assertThat(next(session.createConsumer(orders)).getJMSRedelivered()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1_000})
    @Proves("JMS-7")
    void aRollbackRedeliversAtOnceAndCounts(int prefetch) throws JMSException {
        send(session, orders, "red", "blue");
        Session transacted = connect(qpid(prefetch)).createSession(Session.SESSION_TRANSACTED);
        MessageConsumer consumer = transacted.createConsumer(orders);

        for (int delivery = 1; delivery <= 3; delivery++) {
            Message message = next(consumer);
            assertThat(message.getBody(String.class)).isEqualTo("red");
            assertThat(message.getIntProperty("JMSXDeliveryCount")).isEqualTo(delivery);
            transacted.rollback();
        }
        assertThat(next(consumer).getJMSRedelivered()).isFalse();
        transacted.commit();

        assertThat(bodies("orders")).isEmpty();
        assertThat(bodies("orders/$DeadLetterQueue")).containsExactly("red");
    }

    @Test
    @Proves("JMS-7")
    void aTransactionMayStandEmptyButNotOutlastItsLocks() throws JMSException {
        Session transacted = connection.createSession(Session.SESSION_TRANSACTED);
        time.advance(Duration.ofHours(1));
        send(transacted, orders, "red");
        assertThat(bodies("orders")).isEmpty();
        transacted.commit();

        next(transacted.createConsumer(orders));
        send(transacted, orders, "blue");
        time.blockedHandlerWait(Duration.ofMillis(50)).advance(Duration.ofSeconds(61));

        assertThatThrownBy(transacted::commit).isInstanceOf(TransactionRolledBackException.class);
        assertThat(deliveryCounts("orders")).containsExactly(1);
    }

    @Test
    @Proves("JMS-7")
    void basicHasNoTransactedSessions() throws JMSException {
        stop();
        start(Tier.BASIC);

        assertThatThrownBy(() -> connect(qpid(0)).createSession(Session.SESSION_TRANSACTED))
                .hasMessageContainingAll("transactions", "Tier.STANDARD");
    }

    @Test
    @Proves("JMS-5")
    void aListenersExceptionInAnAutomaticModeIsNotCounted() throws JMSException {
        List<Integer> counts = new CopyOnWriteArrayList<>();
        send(session, orders, "red");

        connection.createSession().createConsumer(orders).setMessageListener(message -> {
            counts.add(deliveryCounts("orders").get(0));
            if (counts.size() < 5) {
                throw new IllegalStateException("Not yet.");
            }
        });

        eventually(() -> assertThat(bodies("orders")).isEmpty());
        assertThat(counts).containsExactly(0, 0, 0, 0, 0);
    }

    @Test
    @Proves("JMS-17")
    void aGroupIdIsASessionIdButNoConsumerCanAcceptIt() throws JMSException {
        bus.admin()
                .createQueue(
                        "carts", QueueOptions.builder().requiresSession(true).build());
        Queue carts = session.createQueue("carts");
        Message message = session.createTextMessage("lamp");
        message.setStringProperty("JMSXGroupID", "ada");

        session.createProducer(carts).send(message);

        assertThat(bus.inspect("carts").get(0).message().sessionId()).isEqualTo("ada");
        assertThatThrownBy(() -> session.createConsumer(carts)).hasMessageContaining("a JMS consumer cannot");
    }

    @Test
    @Proves("JMS-18")
    void everyTypeOfMessageComesBackAsItWasSent() throws JMSException {
        BytesMessage bytes = session.createBytesMessage();
        bytes.writeBytes(new byte[] {1, 2});
        MapMessage map = session.createMapMessage();
        map.setShort("count", (short) 3);
        map.setChar("size", 'L');
        StreamMessage stream = session.createStreamMessage();
        stream.writeFloat(1.5f);
        MessageProducer producer = session.createProducer(orders);
        for (Message message : List.of(
                bytes,
                map,
                stream,
                session.createObjectMessage(Duration.ofDays(1)),
                session.createTextMessage(),
                session.createMessage())) {
            producer.send(message);
        }

        MessageConsumer consumer = session.createConsumer(orders);
        assertThat(((BytesMessage) next(consumer)).getBody(byte[].class)).containsExactly(1, 2);
        assertThat((Object) next(consumer).getBody(Map.class)).isEqualTo(Map.of("count", (short) 3, "size", 'L'));
        assertThat(((StreamMessage) next(consumer)).readObject()).isEqualTo(1.5f);
        assertThat(((ObjectMessage) next(consumer)).getObject()).isEqualTo(Duration.ofDays(1));
        assertThat(((TextMessage) next(consumer)).getText()).isNull();
        assertThat(next(consumer)).isNotInstanceOfAny(TextMessage.class, BytesMessage.class);
    }

    @Test
    @Proves("JMS-18")
    void headersCrossToAndFromTheSdk() throws JMSException {
        ServiceBusClientBuilder sdk = new ServiceBusClientBuilder().connectionString(endpoint.connectionString());
        Message sent = session.createTextMessage("lamp");
        sent.setJMSCorrelationID("c-1");
        sent.setJMSType("order");
        sent.setJMSReplyTo(events);
        sent.setIntProperty("total", 7);
        session.createProducer(orders).send(sent, DeliveryMode.PERSISTENT, 7, 60_000);

        try (var receiver = sdk.receiver().queueName("orders").buildClient();
                var sender = sdk.sender().queueName("orders").buildClient()) {
            ServiceBusReceivedMessage seen = receiver.peekMessage();
            assertThat(seen.getMessageId()).isEqualTo(sent.getJMSMessageID());
            assertThat(List.of(seen.getCorrelationId(), seen.getSubject(), seen.getReplyTo(), seen.getTo()))
                    .containsExactly("c-1", "order", "events", "orders");
            assertThat(seen.getTimeToLive()).isEqualTo(Duration.ofMinutes(1));
            assertThat(seen.getApplicationProperties()).containsEntry("total", 7);
            sender.sendMessage(new ServiceBusMessage("desk")
                    .setContentType("text/plain")
                    .setCorrelationId("c-2")
                    .setSubject("quote")
                    .setReplyTo("orders"));
        }

        MessageConsumer consumer = session.createConsumer(orders);
        Message own = next(consumer);
        assertThat(own.getJMSReplyTo()).isEqualTo(events);
        assertThat(own.getJMSPriority()).isEqualTo(7);
        assertThat(own.getJMSTimestamp()).isEqualTo(sent.getJMSTimestamp());
        Message foreign = next(consumer);
        assertThat(List.of(((TextMessage) foreign).getText(), foreign.getJMSCorrelationID(), foreign.getJMSType()))
                .containsExactly("desk", "c-2", "quote");
        assertThat(foreign.getJMSReplyTo()).isEqualTo(orders);
    }

    @Test
    @Proves("JMS-19")
    void timeToLiveRunsOnTheNamespacesClock() throws JMSException {
        MessageProducer producer = session.createProducer(orders);
        producer.send(session.createTextMessage("red"), DeliveryMode.PERSISTENT, 4, 3_600_000);
        producer.send(session.createTextMessage("blue"), DeliveryMode.PERSISTENT, 4, 7_200_000);

        time.advance(Duration.ofHours(1));

        assertThat(drain(session.createConsumer(orders))).containsExactly("blue");
    }

    private static void acknowledge(Message message, int outcome) throws JMSException {
        message.setIntProperty("JMS_AMQP_ACK_TYPE", outcome);
        message.acknowledge();
    }
}
