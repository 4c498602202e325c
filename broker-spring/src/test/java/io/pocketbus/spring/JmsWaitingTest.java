package io.pocketbus.spring;

import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.test.Failure;
import io.pocketbus.test.Faults;
import io.pocketbus.test.Operation;
import io.pocketbus.test.Waiting;
import jakarta.jms.ConnectionFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.config.DefaultJmsListenerContainerFactory;
import org.springframework.jms.connection.JmsTransactionManager;

/** A test gets the result that it would on real time, whatever a JMS container does between two receives. */
class JmsWaitingTest {
    private static final String CLIENT_ID = "spring.jms.servicebus.topic-client-id=shop";
    private static final String QUIET = "spring.main.banner-mode=off";

    /** Longer than the endpoint alone would wait for a consumer. */
    private static final Duration SLOW = Duration.ofMillis(1_300);

    private static final List<String> HEARD = new CopyOnWriteArrayList<>();

    @Nested
    @SpringBootTest(
            classes = Application.class,
            properties = {QUIET, CLIENT_ID, "spring.jms.servicebus.pricing-tier=premium"})
    @AutoConfigurePocketbus(
            queues = {"orders", "notes"},
            topics = "events")
    class OnPremium extends OnEitherTier {}

    @Nested
    @SpringBootTest(
            classes = Application.class,
            properties = {QUIET, CLIENT_ID, "spring.jms.servicebus.pricing-tier=standard"})
    @AutoConfigurePocketbus(
            queues = {"orders", "notes"},
            topics = "events",
            subscriptions = "events/audit")
    class OnStandard extends OnEitherTier {
        @Test
        void aSlowListenerThatHasAcknowledgedGetsItsNextMessage(Pocketbus bus) {
            send(bus, "notes", "slow");
            send(bus, "notes", "quick");

            assertThat(bus).queue("notes").isEmpty();
            assertThat(HEARD).containsExactly("slow", "quick");
        }

        @Test
        void aSlowErrorHandlerIsWaitedFor(Pocketbus bus) {
            send(bus, "orders", "fails once");

            assertThat(bus).queue("orders").isEmpty();
            assertThat(HEARD).containsExactly("fails once", "error", "fails once");
        }

        @Test
        void aListenerThatIsRefusedIsWaitedForOnlyOnceItIsServedAgain(Pocketbus bus, VirtualTime time) {
            bus.admin().updateQueue("notes", queue -> queue.status(EntityStatus.RECEIVE_DISABLED));
            send(bus, "notes", "quick");
            time.advance(Duration.ofMinutes(1));
            assertThat(bus).queue("notes").hasBodies("quick");

            bus.admin().updateQueue("notes", queue -> queue.status(EntityStatus.ACTIVE));

            assertThat(bus).queue("notes").isEmpty();
        }

        @Test
        void anOutageDoesNotHoldUpVirtualTime(Pocketbus bus, VirtualTime time, Faults faults) {
            faults.on("notes").failNext(1_000, Operation.RECEIVE, Failure.SERVER_BUSY);
            faults.dropConnections();
            send(bus, "notes", "quick");
            time.advance(Duration.ofMinutes(1));
            assertThat(bus).queue("notes").hasBodies("quick");

            faults.clear();

            assertThat(bus).queue("notes").isEmpty();
        }

        @Test
        void aListenerFindsAQueueThatTheTestCreates(Pocketbus bus) {
            bus.admin().createQueue("late");
            send(bus, "late", "quick");

            assertThat(bus).queue("late").everCompleted().hasBodies("quick");
        }
    }

    abstract static class OnEitherTier {
        @BeforeEach
        void forget() {
            HEARD.clear();
        }

        @Test
        void aTopicListenerWithATransactionManagerIsWaitedForBetweenItsConsumers(Pocketbus bus) {
            send(bus, "events", "opened");

            Waiting.awaitIdle(bus);
            assertThat(HEARD).hasSize(10).containsOnly("opened");
        }
    }

    private static void send(Pocketbus bus, String to, String text) {
        var sender = to.equals("events")
                ? bus.client().getTopicSender(to)
                : bus.client().getQueueSender(to);
        sender.sendMessage(
                ServiceBusMessage.builder().body(text).contentType("text/plain").build());
    }

    @Configuration
    @Import(JmsStarterTest.Starter.class)
    static class Application {
        @JmsListener(destination = "events", subscription = "audit", containerFactory = "managed")
        void onEvent(String event) {
            HEARD.add(event);
            throw new IllegalStateException("no audit today");
        }

        @JmsListener(destination = "orders", containerFactory = "pausing")
        void onOrder(String item) {
            HEARD.add(item);
            if (HEARD.size() == 1) {
                throw new IllegalStateException("out of stock");
            }
        }

        @JmsListener(destination = "notes", containerFactory = "automatic")
        @JmsListener(destination = "late", containerFactory = "automatic")
        void onNote(String note) {
            if (note.equals("slow")) {
                LockSupport.parkNanos(SLOW.toNanos());
            }
            HEARD.add(note);
        }

        @Bean
        static DefaultJmsListenerContainerFactory managed(ConnectionFactory connections) {
            DefaultJmsListenerContainerFactory containers = containers(connections);
            containers.setTransactionManager(new JmsTransactionManager(connections));
            containers.setSubscriptionDurable(true);
            containers.setErrorHandler(failure -> {});
            return containers;
        }

        @Bean
        static DefaultJmsListenerContainerFactory pausing(ConnectionFactory connections) {
            DefaultJmsListenerContainerFactory containers = containers(connections);
            containers.setSessionTransacted(true);
            containers.setErrorHandler(failure -> {
                LockSupport.parkNanos(SLOW.toNanos());
                HEARD.add("error");
            });
            return containers;
        }

        @Bean
        static DefaultJmsListenerContainerFactory automatic(ConnectionFactory connections) {
            return containers(connections);
        }

        private static DefaultJmsListenerContainerFactory containers(ConnectionFactory connections) {
            DefaultJmsListenerContainerFactory containers = new DefaultJmsListenerContainerFactory();
            containers.setConnectionFactory(connections);
            return containers;
        }
    }
}
