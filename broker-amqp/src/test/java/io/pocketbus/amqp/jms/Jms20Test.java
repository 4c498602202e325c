package io.pocketbus.amqp.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.servicebus.jms.ServiceBusJmsConnectionFactory;
import com.azure.servicebus.jms.ServiceBusJmsConnectionFactorySettings;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.SubscriptionProperties;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.behaviour.Proves;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Microsoft's JMS library on Premium, over TLS and with a key. */
class Jms20Test extends JmsFixture {
    private Connection connection;
    private Session session;
    private Queue orders;
    private Topic events;

    @BeforeEach
    void open() throws JMSException {
        open(Pocketbus.builder());
    }

    private void open(Pocketbus.Builder namespace) throws JMSException {
        start(namespace.tier(Tier.PREMIUM));
        connection = connect(microsoft(), "shop");
        session = connection.createSession();
        orders = session.createQueue("orders");
        events = session.createTopic("events");
    }

    @Test
    @Proves("JMS-1")
    void evenPremiumIsJms11ForAClientThatDoesNotAsk() {
        assertThatThrownBy(() -> connect(qpid(0)).createSession().createTemporaryQueue())
                .hasMessageContaining("did not ask for JMS 2.0 mode");
    }

    @Test
    @Proves("JMS-3")
    void aClientIdHasOneConnectionAtATime() throws JMSException {
        assertThatThrownBy(() -> connect(microsoft(), "shop")).isInstanceOf(InvalidClientIDException.class);

        connection.close();

        assertThat(connect(microsoft(), "shop").getClientID()).isEqualTo("shop");
    }

    @Test
    @Proves({"JMS-3", "JMS-11"})
    void whereConnectionsShareAnIdAnUnsharedSubscriptionStillHasOneConsumer() throws JMSException {
        stop();
        open(Pocketbus.builder().dialect(Dialect.OBSERVED));
        session.createDurableConsumer(events, "audit");
        Session second = connect(microsoft(), "shop").createSession();

        assertThatThrownBy(() -> second.createDurableConsumer(events, "audit")).hasMessageContaining("has a consumer");
        assertThatThrownBy(() -> second.createDurableConsumer(second.createTopic("other"), "audit"))
                .hasMessageContaining("has a consumer");
        assertThatThrownBy(() -> second.unsubscribe("audit")).hasMessageContaining("Close its consumers");
    }

    @Test
    @Proves("JMS-9")
    void attachingCreatesWhatIsMissingGivenTheManageRight() throws JMSException {
        Session limited = connect(microsoft("user", new ServiceBusJmsConnectionFactorySettings()))
                .createSession();
        assertThatThrownBy(() -> limited.createProducer(orders))
                .isInstanceOf(JMSSecurityException.class)
                .hasMessageContaining("Manage");
        assertThatThrownBy(limited::createTemporaryQueue).isInstanceOf(JMSSecurityException.class);
        ServiceBusJmsConnectionFactorySettings settings = new ServiceBusJmsConnectionFactorySettings();
        settings.setQueueAutoDeleteOnIdleDurationInSeconds(600);

        connect(microsoft(KEY_NAME, settings)).createSession().createConsumer(orders);
        session.createProducer(events);
        send(limited, orders, "red");

        assertThat(bus.admin().getQueue("orders").options().autoDeleteOnIdle()).isEqualTo(Duration.ofMinutes(10));
        assertThat(bus.admin().topicExists("events")).isTrue();
        assertThatThrownBy(() -> limited.createConsumer(events)).isInstanceOf(JMSSecurityException.class);
    }

    @Test
    @Proves("JMS-10")
    void eachKindOfSubscriptionHasItsNameAndItsLifetime() throws JMSException {
        Session anonymous = connect(microsoft()).createSession();
        List<MessageConsumer> consumers = List.of(
                session.createConsumer(events),
                session.createDurableConsumer(events, "audit"),
                session.createSharedConsumer(events, "live"),
                anonymous.createSharedDurableConsumer(events, "audit"));
        send(session, events, "red");

        for (MessageConsumer consumer : consumers) {
            assertThat(drain(consumer)).containsExactly("red");
        }
        assertThat(subscriptions()).hasSize(4).contains("audit$shop$D", "live$shop$ND", "audit$$D");
        for (MessageConsumer consumer : consumers) {
            consumer.close();
        }
        send(session, events, "blue");

        assertThat(subscriptions()).containsExactly("audit$$D", "audit$shop$D");
        assertThat(drain(session.createDurableConsumer(events, "audit"))).containsExactly("blue");
        assertThat(bus.configJson()).contains("events").doesNotContain("audit");
    }

    @Test
    @Proves({"JMS-10", "JMS-11"})
    void aSharedSubscriptionIsSplitAndLastsUntilItsLastConsumerLeaves() throws JMSException {
        Connection first = connect(microsoft());
        Session second = connect(microsoft()).createSession();
        MessageConsumer one = first.createSession().createSharedConsumer(events, "live");
        MessageConsumer other = second.createSharedConsumer(events, "live");
        Session third = connect(microsoft()).createSession();
        assertThatThrownBy(() -> third.createSharedConsumer(events, "live", "colour = 'red'"))
                .hasMessageContaining("same topic and selector");
        send(session, events, "red", "blue");

        assertThat(next(one).getBody(String.class)).isEqualTo("red");
        first.close();
        assertThat(drain(other)).containsExactly("blue");
        second.close();

        assertThat(subscriptions()).isEmpty();
    }

    @Test
    @Proves({"JMS-11", "JMS-14"})
    void aSubscriptionsSelectorFiltersAndAnotherReplacesIt() throws JMSException {
        session.createDurableConsumer(events, "audit", "colour = 'red'", true).close();
        send(session, events, "red", "blue", "red");
        assertThat(bodies("events/Subscriptions/audit$shop$D")).containsExactly("red", "red");
        assertThat(bus.history().toString()).contains("colour = 'red' is false: colour is 'blue'");

        MessageConsumer changed =
                session.createDurableConsumer(events, "audit", "colour = 'blue' OR colour > 1", false);
        send(session, events, "red", "blue");

        assertThat(drain(changed)).containsExactly("blue");
        assertThat(bodies("events/Subscriptions/audit$shop$D/$DeadLetterQueue")).isEmpty();
    }

    @Test
    @Proves({"JMS-7", "JMS-10", "JMS-13"})
    void aLostSocketEndsWhatItsConnectionHad() throws JMSException {
        AmqpEndpoint doomed = AmqpEndpoint.start(bus);
        ServiceBusJmsConnectionFactorySettings settings = new ServiceBusJmsConnectionFactorySettings();
        settings.setShouldReconnect(false);
        Connection lost = connect(
                new ServiceBusJmsConnectionFactory(KEY_NAME, KEY, doomed.fullyQualifiedNamespace(), settings), "till");
        lost.createSession().createConsumer(events);
        lost.createSession().createTemporaryQueue();
        send(session, orders, "red");
        next(lost.createSession(Session.SESSION_TRANSACTED).createConsumer(orders));

        doomed.close();

        assertThat(next(session.createConsumer(orders)).getBody(String.class)).isEqualTo("red");
        assertThat(subscriptions()).isEmpty();
        assertThat(bus.admin().listQueues()).hasSize(1);
        assertThat(connect(microsoft(), "till").getClientID()).isEqualTo("till");
    }

    @Test
    @Proves("JMS-12")
    void unsubscribeDeletesTheSubscriptionOfThatNameAndClientId() throws JMSException {
        Session anonymous = connect(microsoft()).createSession();
        session.createDurableConsumer(events, "audit").close();
        anonymous.createSharedDurableConsumer(events, "audit").close();

        session.unsubscribe("audit");
        assertThat(subscriptions()).containsExactly("audit$$D");
        assertThatThrownBy(() -> session.unsubscribe("audit")).isInstanceOf(InvalidDestinationException.class);
        anonymous.unsubscribe("audit");

        assertThat(subscriptions()).isEmpty();
    }

    @Test
    @Proves("JMS-13")
    void aRequestIsAnsweredThroughATemporaryQueue() throws JMSException {
        TemporaryQueue replies = session.createTemporaryQueue();
        Message request = session.createTextMessage("price?");
        request.setJMSReplyTo(replies);
        session.createProducer(orders).send(request);

        Session service = connect(microsoft()).createSession();
        Message received = next(service.createConsumer(orders));
        send(service, received.getJMSReplyTo(), "42");

        assertThat(received.getJMSReplyTo()).isInstanceOf(TemporaryQueue.class);
        assertThat(next(session.createConsumer(replies)).getBody(String.class)).isEqualTo("42");
        assertThatThrownBy(() -> service.createConsumer(service.createQueue(replies.getQueueName())))
                .hasMessageContaining("another connection");
        connection.close();
        assertThatThrownBy(() -> send(service, received.getJMSReplyTo(), "late"))
                .isInstanceOf(InvalidDestinationException.class);
        assertThat(bus.admin().listQueues()).hasSize(1);
    }

    @Test
    @Proves("JMS-13")
    void aTemporaryTopicFansOutUntilItIsDeleted() throws JMSException {
        TemporaryTopic topic = session.createTemporaryTopic();
        try (MessageConsumer one = session.createConsumer(topic);
                MessageConsumer other = session.createConsumer(topic)) {
            send(session, topic, "red");
            assertThat(drain(one)).isEqualTo(drain(other)).containsExactly("red");
        }

        topic.delete();

        assertThat(bus.admin().listTopics()).isEmpty();
    }

    @Test
    @Proves("JMS-14")
    void aSelectorOnAQueueLeavesTheRestAndSeesWhatComesBack() throws JMSException {
        send(session, orders, "red", "blue", "red", "green");
        Session transacted = connection.createSession(Session.SESSION_TRANSACTED);
        next(transacted.createConsumer(orders));
        MessageConsumer red = session.createConsumer(orders, "colour = 'red'");
        assertThat(drain(red)).containsExactly("red");

        transacted.rollback();

        assertThat(next(red).getJMSRedelivered()).isTrue();
        assertThat(drain(red)).isEmpty();
        assertThat(bodies("orders")).containsExactly("blue", "green");
        assertThat(deliveryCounts("orders")).containsExactly(0, 0);
        assertThatThrownBy(() -> session.createConsumer(orders, "colour LIKE 'r%'"))
                .hasMessageContaining("does not support LIKE");
    }

    @Test
    @Proves("JMS-14")
    void aWaitingSelectorHoldsUpNobodyBehindIt() throws JMSException {
        List<String> heard = new CopyOnWriteArrayList<>();
        for (String colour : List.of("red", "blue")) {
            connection
                    .createSession()
                    .createConsumer(orders, "colour = '" + colour + "'")
                    .setMessageListener(message -> heard.add(colour));
        }

        send(session, orders, "green", "blue");

        eventually(() -> assertThat(heard).containsExactly("blue"));
    }

    @Test
    @Proves("JMS-15")
    void aBrowserShowsWhatIsActiveAndChangesNothing() throws JMSException {
        send(session, orders, "red", "blue", "red");
        MessageProducer delayed = session.createProducer(orders);
        delayed.setDeliveryDelay(60_000);
        delayed.send(session.createTextMessage("late"));

        assertThat(browse(session.createBrowser(orders))).containsExactly("red", "blue", "red");
        assertThat(browse(session.createBrowser(orders, "colour <> 'red'"))).containsExactly("blue");

        assertThat(deliveryCounts("orders")).containsExactly(0, 0, 0, 0);
        assertThat(drain(session.createConsumer(orders))).containsExactly("red", "blue", "red");
    }

    @Test
    @Proves("JMS-15")
    void aBrowserShowsLockedMessagesAndSkipsDeferredAndExpiredOnes() throws JMSException {
        send(session, orders, "deferred", "locked");
        session.createProducer(orders).send(session.createTextMessage("expired"), DeliveryMode.PERSISTENT, 4, 1_000);
        ServiceBusReceiver receiver = bus.client().getQueueReceiver("orders");
        receiver.deferMessage(receiver.receiveMessages(2, Duration.ZERO).get(0));
        time.advance(Duration.ofSeconds(1));

        assertThat(browse(session.createBrowser(orders))).containsExactly("locked");
    }

    @Test
    @Proves("JMS-16")
    void anAnonymousProducersDelayRunsOnTheNamespacesClock() throws JMSException {
        try (JMSContext context = microsoft().createContext()) {
            context.createProducer().setDeliveryDelay(3_600_000).send(orders, "late");
            context.createProducer().send(events, "unheard").send(orders, "early");
        }

        time.advance(Duration.ofMinutes(60).minusMillis(1));
        try (MessageConsumer consumer = session.createConsumer(orders)) {
            assertThat(drain(consumer)).containsExactly("early");
        }
        time.advance(Duration.ofMillis(1));

        assertThat(drain(session.createConsumer(orders))).containsExactly("late");
    }

    @Test
    @Proves("JMS-8")
    void eachTransactedSessionSendsAnywhereAndReceivesWhereItBegan() throws JMSException {
        Queue invoices = session.createQueue("invoices");
        send(session, orders, "red");
        Session first = connection.createSession(Session.SESSION_TRANSACTED);
        MessageConsumer consumer = first.createConsumer(orders);

        next(consumer);
        send(first, invoices, "undone");
        first.rollback();
        next(consumer);
        send(first, invoices, "done");
        first.commit();

        assertThat(bodies("orders")).isEmpty();
        assertThat(browse(first.createBrowser(invoices))).containsExactly("done");
        assertThatThrownBy(() -> first.createConsumer(invoices))
                .hasMessageContaining("cannot span multiple top-level entities");
        assertThat(drain(connection.createSession(Session.SESSION_TRANSACTED).createConsumer(invoices)))
                .containsExactly("done");
    }

    @Test
    @Proves("JMS-20")
    void storageKeepsDurableSubscriptionsWithTheirSelectorsAndNothingTemporary(@TempDir Path directory)
            throws JMSException, IOException {
        stop();
        Path running = directory.resolve("running");
        open(Pocketbus.builder().storage(running));
        bus.admin().createQueue("orders", QueueOptions.defaults());
        session.createDurableConsumer(events, "audit", "colour = 'red' AND JMSPriority = 4", false)
                .close();
        session.createConsumer(events);
        session.createConsumer(session.createTemporaryTopic());
        send(session, session.createTemporaryQueue(), "lost");
        send(session, events, "red");

        // What is on disk now is what a crash would leave.
        Path crashed = Files.createDirectory(directory.resolve("crashed"));
        try (Stream<Path> files = Files.list(running)) {
            for (Path file : files.toList()) {
                Files.copy(file, crashed.resolve(file.getFileName()));
            }
        }
        stop();
        open(Pocketbus.builder().storage(crashed));
        send(session, events, "blue", "red");

        assertThat(subscriptions()).containsExactly("audit$shop$D");
        assertThat(bus.admin().listQueues()).hasSize(1);
        assertThat(bus.admin().listTopics()).hasSize(1);
        assertThat(drain(session.createDurableConsumer(events, "audit", "colour = 'red' AND JMSPriority = 4", false)))
                .containsExactly("red", "red");
        stop();
    }

    private List<String> subscriptions() {
        return bus.admin().listSubscriptions("events").stream()
                .map(SubscriptionProperties::name)
                .toList();
    }

    private static List<String> browse(QueueBrowser browser) throws JMSException {
        List<String> texts = new ArrayList<>();
        try (browser) {
            for (Enumeration<?> messages = browser.getEnumeration(); messages.hasMoreElements(); ) {
                texts.add(((Message) messages.nextElement()).getBody(String.class));
            }
        }
        return texts;
    }
}
