package io.pocketbus.test;

import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.test.report.FailureStory;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No test here polls: each assertion waits for the JMS consumers by itself. */
@PocketbusTest(queues = "orders", tier = Tier.PREMIUM)
class JmsTest {
    private final List<String> heard = new CopyOnWriteArrayList<>();

    @RepeatedTest(3)
    void aListenerThatRollsBackIsWaitedForUntilItsMessageIsDead(
            ConnectionFactory jms, Pocketbus bus, @ForEntity("orders") ServiceBusSender orders) {
        try (JMSContext context = jms.createContext(Session.SESSION_TRANSACTED)) {
            context.createConsumer(context.createQueue("orders")).setMessageListener(message -> context.rollback());

            orders.sendMessage(ServiceBusMessage.builder().messageId("m-1").build());

            assertThat(bus).queue("orders").deadLetterQueue().hasReasons("MaxDeliveryCountExceeded");
            assertThat(bus.explain("m-1").toString()).contains("its JMS transaction ended, because it was rolled back");
        }
    }

    @Test
    void aListenerIsWaitedForHoweverLongItTakes(ConnectionFactory jms, Pocketbus bus) {
        try (JMSContext context = jms.createContext()) {
            Queue orders = context.createQueue("orders");
            // Longer than the endpoint alone would wait for a consumer that holds a lock.
            context.createConsumer(orders)
                    .setMessageListener(message ->
                            LockSupport.parkNanos(Duration.ofMillis(1_200).toNanos()));

            context.createProducer().send(orders, "lamp");

            assertThat(bus).queue("orders").isEmpty().everCompleted().hasBodies("lamp");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {Session.AUTO_ACKNOWLEDGE, Session.CLIENT_ACKNOWLEDGE})
    void aThreadThatCallsReceiveIsWaitedForUntilItAsksAgain(int mode, ConnectionFactory jms, Pocketbus bus)
            throws InterruptedException {
        Thread loop;
        try (JMSContext context = jms.createContext(mode);
                JMSContext sending = jms.createContext()) {
            JMSConsumer consumer = context.createConsumer(context.createQueue("orders"));
            loop = new Thread(() -> {
                for (Message message = consumer.receive(); message != null; message = consumer.receive()) {
                    if (heard.isEmpty()) {
                        LockSupport.parkNanos(Duration.ofMillis(1_300).toNanos());
                    }
                    heard.add("lamp");
                    context.acknowledge();
                }
            });
            loop.start();

            sending.createProducer()
                    .send(sending.createQueue("orders"), "lamp")
                    .send(sending.createQueue("orders"), "lamp");

            assertThat(bus).queue("orders").isEmpty();
            assertThat(heard).hasSize(2);
        }
        loop.join();
    }

    @Test
    void explainSaysOnceThatEachSelectorPassedAMessageOver(
            ConnectionFactory jms, Pocketbus bus, @ForEntity("orders") ServiceBusSender orders) {
        orders.sendMessage(ServiceBusMessage.builder().messageId("m-1").build());
        try (JMSContext context = jms.createContext()) {
            for (String selector : List.of("total > 100", "total > 100", "urgent = TRUE")) {
                try (JMSConsumer consumer = context.createConsumer(context.createQueue("orders"), selector)) {
                    assertThat(consumer.receiveNoWait()).isNull();
                }
            }
        }

        assertThat(bus.explain("m-1").toString())
                .containsOnlyOnce("passed over in 'orders': a consumer's selector, total > 100, is not true of it")
                .containsOnlyOnce("urgent = TRUE");
    }

    @Test
    void aDelayAndATimeToLiveFollowVirtualTime(ConnectionFactory jms, VirtualTime time) {
        try (JMSContext context = jms.createContext()) {
            Queue orders = context.createQueue("orders");
            context.createConsumer(orders)
                    .setMessageListener(message -> heard.add(time.now().toString()));
            String due = time.now().plus(Duration.ofHours(1)).toString();
            context.createProducer()
                    .setDeliveryDelay(3_600_000)
                    .setTimeToLive(1)
                    .send(orders, "lamp");

            time.advance(Duration.ofHours(2));

            assertThat(heard).containsExactly(due);
        }
    }

    @Test
    void sendsThatQpidDoesNotAwaitAreWaitedFor(ConnectionFactory jms, Pocketbus bus) throws JMSException {
        try (Connection connection = jms.createConnection()) {
            Session session = connection.createSession();
            var producer = session.createProducer(session.createQueue("orders"));
            producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
            for (int i = 0; i < 500; i++) {
                producer.send(session.createTextMessage("lamp"));
            }

            assertThat(bus).queue("orders").hasSize(500);
        }
    }

    @Test
    void faultsStrikeSendsAndAcknowledgements(ConnectionFactory jms, Pocketbus bus, Faults faults, VirtualTime time) {
        faults.failNext(1, Operation.SEND, Failure.SERVER_BUSY);
        faults.loseNextCompletions(1);
        try (JMSContext context = jms.createContext()) {
            Queue orders = context.createQueue("orders");
            context.createConsumer(orders).setMessageListener(message -> heard.add("lamp"));
            assertThatThrownBy(() -> context.createProducer().send(orders, "desk"))
                    .isInstanceOf(JMSRuntimeException.class)
                    .hasMessageContaining("server-busy");
            context.createProducer().send(orders, "lamp");

            time.advance(Duration.ofMinutes(1));

            assertThat(heard).hasSize(2);
            assertThat(bus).queue("orders").isEmpty();
        }
    }

    @Test
    void aFailureShowsATextMessagesText(ConnectionFactory jms, Pocketbus bus) {
        try (JMSContext context = jms.createContext()) {
            context.createProducer().send(context.createQueue("orders"), "one lamp");
        }

        assertThatThrownBy(() -> assertThat(bus).queue("orders").isEmpty()).hasMessageContaining("body \"one lamp\"");
    }

    @Test
    void aListenersExceptionIsInTheStory(ConnectionFactory jms, TestNamespace namespace) {
        try (JMSContext context = jms.createContext(Session.CLIENT_ACKNOWLEDGE)) {
            Queue orders = context.createQueue("orders");
            context.createConsumer(orders).setMessageListener(message -> {
                context.acknowledge();
                throw new IllegalStateException("out of stock");
            });
            context.createProducer().send(orders, "lamp");
            namespace.awaitIdle();
        }

        FailureStory story = new FailureStory(namespace.bus(), namespace.hooks, namespace.incidents, List.of());
        assertThat(story.asSuppressed()).hasMessageContainingAll("orders", "out of stock");
    }
}
