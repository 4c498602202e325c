package io.pocketbus.test;

import static io.pocketbus.test.Messages.process;
import static io.pocketbus.test.Messages.send;
import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.ServiceBusServerBusyException;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

/** Runs the sample classes below in a JUnit of their own, to see what the extension does around a test. */
class LifecycleTest {
    @Test
    void aFailureKeepsItsTypeAndGainsTheStoryWithTheFaultsAndTheSeed() {
        Throwable failure = failureOf(Failing.class);

        assertThat(failure).isExactlyInstanceOf(ServiceBusServerBusyException.class);
        assertThat(failure.getSuppressed()).hasSize(1);
        assertThat(failure.getSuppressed()[0])
                .hasMessageContainingAll(
                        "'order-7' accepted by 'orders'", "SEND on 'orders': the server was busy", "chaos(0.0, 42L)");
    }

    static class Failing extends Sample {
        @Test
        void fails(@ForEntity("orders") ServiceBusSender sender, Faults faults) {
            send(sender, "order-7");
            faults.chaos(0, 42);
            faults.failNext(1, Operation.SEND, Failure.SERVER_BUSY);
            send(sender, "order-8");
        }
    }

    @Test
    void aTestThatClosedItsNamespaceStillReportsItsOwnFailure() {
        assertThat(failureOf(Closing.class)).hasMessage("its own").hasNoSuppressedExceptions();
    }

    static class Closing extends Sample {
        @Test
        void fails(Pocketbus bus) {
            bus.close();
            throw new AssertionError("its own");
        }
    }

    @Test
    void theNamespaceIsClosedAndItsThreadsEnd() {
        run(Threaded.class, false).assertStatistics(tests -> tests.succeeded(1));

        assertThatIllegalStateException().isThrownBy(Threaded.used::client);
        Waiting.eventually(
                Duration.ofSeconds(5),
                () -> assertThat(Thread.getAllStackTraces().keySet())
                        .extracting(Thread::getName)
                        .noneMatch(name -> name.contains("threaded")));
    }

    @ExtendWith(OnlyWhileSampling.class)
    static class Threaded {
        @RegisterExtension
        static final PocketbusExtension pocketbus = PocketbusExtension.builder()
                .realTime()
                .queue("orders")
                .customize(builder -> builder.name("threaded"))
                .build();

        static Pocketbus used;

        @Test
        void leavesAProcessorRunning(Pocketbus bus) {
            used = bus;
            CompletableFuture<String> thread = new CompletableFuture<>();
            process(
                    bus.client(),
                    "orders",
                    context -> thread.complete(Thread.currentThread().getName()));
            send(bus.client().getQueueSender("orders"), "a");
            assertThat(thread.join()).contains("threaded");
        }
    }

    @Test
    void testsThatRunAtOnceHaveTheirOwnNamespaces() {
        run(Parallel.class, true).assertStatistics(tests -> tests.succeeded(4));
    }

    @ExtendWith(OnlyWhileSampling.class)
    static class Parallel {
        @RegisterExtension
        static final PocketbusExtension pocketbus =
                PocketbusExtension.builder().queue("orders").build();

        static final CyclicBarrier together = new CyclicBarrier(2);

        @RepeatedTest(4)
        void sends(Pocketbus bus, @ForEntity("orders") ServiceBusSender sender) throws Exception {
            send(sender, "a");
            together.await(20, TimeUnit.SECONDS);
            assertThat(pocketbus.bus()).isSameAs(bus).queue("orders").hasBodies("a");
        }
    }

    @Test
    void testsThatShareANamespaceTakeTurnsAndLeaveNothingButEntities() {
        Pocketbus bus = TestNamespace.sharedBy(Sharing.class).bus();
        List<String> handled = new CopyOnWriteArrayList<>();
        try (ServiceBusClient application = bus.client()) {
            process(
                    application,
                    "work",
                    context -> handled.add(context.message().messageId()));

            Events tests = run(Sharing.class, true);
            assertThat(tests.failed().list()).isEmpty();
            tests.assertStatistics(statistics -> statistics.succeeded(20));
        }

        assertThat(handled).hasSize(20);
        assertThat(Sharing.seenBeforeAll).isSameAs(bus);
    }

    @PocketbusTest(
            shared = "sharing",
            queues = {"work", "doomed"})
    static class Sharing extends Sample {
        static Pocketbus seenBeforeAll;

        @BeforeAll
        static void look(Pocketbus bus) {
            seenBeforeAll = bus;
        }

        @RepeatedTest(20)
        void makesAMess(Pocketbus bus, ServiceBusClient client, Faults faults) {
            assertThat(bus).hasNoMessages().queue("orders").everSent().isEmpty();
            send(client.getQueueSender("orders"), "a");
            assertThat(bus).whenIdle().queue("orders").hasBodies("a");

            // The application's processor handles this one, and is then left pausing after a failed receive.
            faults.on("work").failNext(1, Operation.RECEIVE, Failure.TIMEOUT);
            send(client.getQueueSender("work"), "b");
            assertThat(bus).whenIdle().queue("work").everCompleted().hasSize(1);

            process(client, "orders", context -> {});
            bus.admin().deleteQueue("doomed");
            faults.on("orders").chaos(1, 0);
        }
    }

    @Test
    void classesThatShareANamespaceMustAgreeOnIt() {
        TestNamespace.sharedBy(Agreed.class);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> TestNamespace.sharedBy(OtherTier.class))
                .withMessageContaining("disagree on the tier");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TestNamespace.sharedBy(OtherQueue.class))
                .withMessageContaining("disagree on 'orders'");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TestNamespace.sharedBy(Sample.class))
                .withMessageContaining("shared =");
        assertThat(TestNamespace.sharedBy(MoreQueues.class)).isSameAs(TestNamespace.sharedBy(Agreed.class));
        assertThat(TestNamespace.sharedBy(Agreed.class).bus()).queue("more").isEmpty();
    }

    @PocketbusTest(shared = "agreed")
    static class Agreed extends Sample {}

    @PocketbusTest(tier = Tier.PREMIUM)
    static class OtherTier extends Agreed {}

    @WithQueue(name = "orders", maxDeliveryCount = 2)
    static class OtherQueue extends Agreed {}

    @WithQueue(name = "more")
    @WithSubscription(topic = "events", name = "big", filter = "total > 1")
    static class MoreQueues extends Agreed {}

    @Test
    void mistakesInTheSetUpNameTheirRemedy() {
        assertThat(run(Mistaken.class, false).failed().stream()
                        .map(event -> String.valueOf(event.getRequiredPayload(TestExecutionResult.class)
                                .getThrowable()
                                .orElseThrow())))
                .satisfiesExactlyInAnyOrder(
                        text -> assertThat(text).contains("lockDuration must be ISO-8601, such as PT30S"),
                        text -> assertThat(text).contains("topic/name"),
                        text -> assertThat(text).contains("@ForEntity"));
    }

    static class Mistaken extends Sample {
        @Test
        @WithQueue(name = "slow", lockDuration = "30s")
        void badDuration() {}

        @Test
        @PocketbusTest(subscriptions = "audit")
        void noTopic() {}

        @Test
        void noEntity(ServiceBusSender sender) {}
    }

    @PocketbusTest(queues = "orders")
    @ExtendWith(OnlyWhileSampling.class)
    abstract static class Sample {}

    /** Keeps a run of the whole package, as in an IDE, from taking the samples for tests. */
    static final class OnlyWhileSampling implements ExecutionCondition {
        @Override
        public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
            return context.getConfigurationParameter("sampling").isPresent()
                    ? ConditionEvaluationResult.enabled("run by LifecycleTest")
                    : ConditionEvaluationResult.disabled("a sample for LifecycleTest");
        }
    }

    private static Throwable failureOf(Class<?> sample) {
        return run(sample, false)
                .failed()
                .list()
                .get(0)
                .getRequiredPayload(TestExecutionResult.class)
                .getThrowable()
                .orElseThrow();
    }

    /** A worker of JUnit's pool that waited for the inner pool would run other classes' tests meanwhile. */
    private static Events run(Class<?> sample, boolean parallel) {
        return CompletableFuture.supplyAsync(() -> runHere(sample, parallel), task -> new Thread(task).start())
                .join();
    }

    private static Events runHere(Class<?> sample, boolean parallel) {
        return EngineTestKit.engine("junit-jupiter")
                .selectors(DiscoverySelectors.selectClass(sample))
                .configurationParameter("sampling", "true")
                .configurationParameter("junit.jupiter.execution.parallel.enabled", String.valueOf(parallel))
                .configurationParameter("junit.jupiter.execution.parallel.mode.default", "concurrent")
                .configurationParameter("junit.jupiter.execution.parallel.config.strategy", "fixed")
                .configurationParameter("junit.jupiter.execution.parallel.config.fixed.parallelism", "4")
                .execute()
                .testEvents();
    }
}
