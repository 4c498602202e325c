package io.pocketbus.test;

import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import com.azure.messaging.servicebus.ServiceBusProcessorClient;
import com.azure.messaging.servicebus.ServiceBusReceivedMessageContext;
import io.pocketbus.MessageContext;
import io.pocketbus.ProcessorHandler;
import io.pocketbus.ProcessorOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.test.setup.Blueprint;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A test gets the result that it would get on real time, or fails and says why. Each runs a test of its own inside. */
@Execution(ExecutionMode.CONCURRENT)
class SafeDefaultsTest {
    private final List<String> handled = new CopyOnWriteArrayList<>();
    private final List<ServiceBusProcessorClient> sdkProcessors = new ArrayList<>();
    private TestRun run;
    private Pocketbus bus;
    private VirtualTime time;
    private ServiceBusSender orders;

    @BeforeEach
    void begin() {
        begin(new Blueprint());
    }

    private void begin(Blueprint blueprint) {
        run = TestRun.owning(blueprint);
        bus = run.namespace().bus();
        time = run.namespace().time();
        bus.admin().createQueue("orders");
        orders = run.client().getQueueSender("orders");
    }

    @AfterEach
    void end() {
        sdkProcessors.forEach(ServiceBusProcessorClient::close);
        run.end(null);
    }

    @Repeated
    void timeWaitsForAConsumerThatLoopsOnItsOwnThread() {
        Instant start = time.now();
        for (int minute = 1; minute <= 3; minute++) {
            orders.scheduleMessage(ServiceBusMessage.of("" + minute), start.plus(ofMinutes(minute)));
        }
        ServiceBusReceiver receiver = run.client().getQueueReceiver("orders");
        new Thread(() -> {
                    while (handled.size() < 3) {
                        for (var message : receiver.receiveMessages(1, ofSeconds(25))) {
                            receiver.completeMessage(message);
                            handled.add(message.bodyAsString() + " at " + Duration.between(start, time.now()));
                        }
                    }
                })
                .start();

        time.advance(ofMinutes(10));

        assertThat(handled).containsExactly("1 at PT1M", "2 at PT2M", "3 at PT3M");
    }

    @Repeated
    void timeWaitsForAConsumerThatPolls() {
        Instant start = time.now();
        orders.scheduleMessage(ServiceBusMessage.of("lamp"), start.plus(ofMinutes(1)));
        ServiceBusReceiver receiver = run.client().getQueueReceiver("orders");
        new Thread(() -> {
                    while (handled.isEmpty()) {
                        receiver.receiveMessages(1, Duration.ZERO)
                                .forEach(message -> handled.add("at " + Duration.between(start, time.now())));
                        block(ofMillis(1));
                    }
                })
                .start();

        time.advance(ofMinutes(10));

        assertThat(handled).containsExactly("at PT1M");
    }

    @Test
    void aPoolThreadThatReceivedOnceIsNotWaitedFor() throws Exception {
        orders.sendMessage(ServiceBusMessage.of("lamp"));
        ExecutorService pool = Executors.newSingleThreadExecutor();
        try {
            pool.submit(() -> run.client().getQueueReceiver("orders").receiveMessages(1, ofSeconds(1)))
                    .get();
            time.advance(ofMinutes(1));
            assertThat(bus).queue("orders").singleMessage().hasDeliveryCount(1);
        } finally {
            pool.shutdown();
        }
    }

    @Test
    void aHandlerThatWaitsForAReplyTimesOutOnVirtualTime() {
        bus.admin().createQueue("replies");
        orders.sendMessage(ServiceBusMessage.of("lamp"));
        process(context -> handled.add(
                "replies: " + run.client().getQueueReceiver("replies").receiveMessages(1, ofSeconds(50))));

        time.advance(ofSeconds(50));

        assertThat(handled).containsExactly("replies: []");
    }

    @Repeated
    void aHandlerThatBlocksForOneAndAHalfRealSecondsRunsOnce() {
        orders.sendMessage(ServiceBusMessage.of("lamp"));
        processWithSdk(context -> {
            block(ofMillis(1500));
            handled.add("lamp");
        });

        time.advance(ofMinutes(10));

        assertThat(handled).containsExactly("lamp");
        assertThat(bus).queue("orders").everCompleted().singleMessage().hasDeliveryCount(0);
    }

    @Test
    void aHandlerThatStaysBlockedFailsTheAdvanceAndShowsWhere() {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        orders.sendMessage(ServiceBusMessage.of("lamp"));
        process(context -> gate.join());

        Throwable failure = catchThrowable(() -> time.advance(ofMinutes(1)));
        gate.complete(null);

        assertThat(failure)
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("10 real seconds", "blockedHandlerWait");
        assertThat(failure.getCause()).hasStackTraceContaining("CompletableFuture.join");
    }

    @Repeated
    void aHandlerThatIsStillRunningFinishesWithinItsTest() {
        orders.sendMessage(ServiceBusMessage.of("lamp"));
        processWithSdk(context -> {
            context.complete();
            block(ofMillis(50));
            handled.add("lamp");
        });

        run.end(null);

        assertThat(handled).containsExactly("lamp");
    }

    @Repeated
    void aHandlerThatIsStillRunningWritesNothingIntoTheNextTestOfASharedNamespace() {
        bus.admin().createQueue("invoices");
        ServiceBusSender invoices = bus.client().getQueueSender("invoices");
        processWithSdk(context -> {
            block(ofMillis(50));
            invoices.sendMessage(ServiceBusMessage.of("invoice"));
            handled.add("lamp");
        });

        TestRun first = run.namespace().beginTest(new Blueprint());
        orders.sendMessage(ServiceBusMessage.of("lamp"));
        first.end(null);
        assertThat(handled).containsExactly("lamp");

        TestRun second = run.namespace().beginTest(new Blueprint());
        assertThat(bus).hasNoMessages().queue("invoices").everSent().isEmpty();
        second.end(null);
    }

    @Repeated
    void anAssertionWaitsForTheHandlers() {
        orders.sendMessage(ServiceBusMessage.of("lamp"));
        processWithSdk(ServiceBusReceivedMessageContext::deadLetter);

        assertThatThrownBy(() -> assertThat(bus).hasNoDeadLetters()).hasMessageContaining("Expected no dead letters");
    }

    @Test
    void anAssertionDoesNotWaitInsideAHandlerOrEventuallyOrWhenToldNotTo() {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        orders.sendMessage(ServiceBusMessage.of("lamp"));
        process(context -> {
            assertThat(bus).queue("orders").hasLockedMessageCount(1);
            gate.join();
        });

        assertThat(bus).queue("orders").eventually(queue -> queue.hasLockedMessageCount(1));
        assertThat(bus).withoutWaiting().queue("orders").hasLockedMessageCount(1);
        gate.complete(null);
    }

    @Repeated
    void anAssertionThatFailsInAHandlerFailsTheTest() {
        orders.sendMessage(ServiceBusMessage.of("lamp"));
        process(context -> assertThat(context.message()).hasBody("sofa"));

        assertThatThrownBy(() -> run.end(null)).hasMessageContainingAll("failed in a handler of 'orders'", "sofa");
    }

    @Repeated
    void anAssertionThatFailsInAHandlerOfTheSdkFailsTheTest() {
        orders.sendMessage(ServiceBusMessage.of("lamp"));
        processWithSdk(context -> assertThat(context.getMessage().getBody()).hasToString("sofa"));

        assertThatThrownBy(() -> run.end(null)).hasMessageContainingAll("failed in a handler of 'orders'", "sofa");
    }

    @Repeated
    void aPlannedFaultThatNeverStruckFailsTheTest() {
        Faults.of(bus).on("orders").failNext(1, Operation.COMPLETE, Failure.TIMEOUT);

        assertThatThrownBy(() -> run.end(null))
                .hasMessageContaining("never struck: TIMEOUT in 1 more COMPLETE call on 'orders'");
    }

    @Test
    void aDifferenceBetweenTheDialectsFailsATestThatNamedNone() {
        sendWithoutSessionId();
        assertThatThrownBy(() -> run.end(null))
                .hasMessageContainingAll("would have refused the send", "dialect = Dialect.OBSERVED");

        Blueprint named = new Blueprint();
        named.dialect = Dialect.DOCUMENTED;
        begin(named);
        sendWithoutSessionId();
        assertThat(bus).queue("steps").hasDeadLetterMessageCount(1);
    }

    @Repeated
    void theStoryTellsOfAHandlersException() {
        orders.sendMessage(ServiceBusMessage.of("lamp"));
        processWithSdk(context -> {
            throw new IllegalStateException("out of stock");
        });

        assertThat(story())
                .contains(
                        "Likely causes:\n  10 times: A handler of 'orders' threw java.lang.IllegalStateException: out of stock");
    }

    @Repeated
    void theStoryTellsOfMisspeltQueuesBeforeAQueueWithNoConsumer() {
        ServiceBusClientBuilder sdk = run.namespace().provide(ServiceBusClientBuilder.class);
        try (var sender = sdk.sender().queueName("invoicez").buildClient()) {
            assertThatThrownBy(() -> sender.sendMessage(new com.azure.messaging.servicebus.ServiceBusMessage("lamp")))
                    .hasMessageContaining("invoicez");
        }
        orders.sendMessage(ServiceBusMessage.of("lamp"));
        processWithSdk("ordres", context -> {});

        assertThat(story())
                .containsSubsequence(
                        "refused a sender on 'invoicez'",
                        "refused a receiver on 'ordres'",
                        "'orders' holds 1 message and has had no consumer.");
    }

    @Test
    void theStoryDoesNotBlameAHandlerForTheSdksFailedSettlement() {
        orders.sendMessage(ServiceBusMessage.of("lamp"));
        processWithSdk(
                context -> time.advance(context.getMessage().getDeliveryCount() == 0 ? ofMinutes(7) : Duration.ZERO));

        assertThat(story()).contains("lock expired").doesNotContain("threw");
    }

    @Test
    void theStoryTellsOfOurOwnClientsFailuresToo() {
        orders.sendMessage(
                ServiceBusMessage.builder().body("lamp").messageId("m1").build());
        process(context -> {
            run.client().getQueueSender("invoicez").sendMessage(ServiceBusMessage.of("invoice"));
        });

        assertThat(story())
                .containsSubsequence(
                        "A handler of 'orders' threw", "for the message 'm1'", "refused a send on 'invoicez'");
    }

    @Test
    void theStoryPointsOutAnApplicationOnTheWrongClock() {
        Instant realNow = time.now().plusMillis(20);
        orders.scheduleMessage(ServiceBusMessage.of("early"), realNow.plus(ofMinutes(5)));
        time.advance(ofMinutes(5));
        orders.scheduleMessage(ServiceBusMessage.of("late"), realNow.plus(ofMinutes(1)));

        assertThat(story()).contains("already PT3M59.98S past", "due only in PT0.02S", "ApplicationClock.REAL");
    }

    @Test
    void aReceiveThatWouldHaveWaitedPastADeadlineFailsTheTest() {
        orders.scheduleMessage(ServiceBusMessage.of("lamp"), time.now().plusMillis(10));
        ServiceBusClientBuilder sdk = run.namespace().provide(ServiceBusClientBuilder.class);
        try (var receiver = sdk.receiver().queueName("orders").buildClient()) {
            assertThat(receiver.receiveMessages(1, ofMillis(50))).isEmpty();
        }

        assertThatThrownBy(() -> run.end(null)).hasMessageContaining("while virtual time stood still");
    }

    @Test
    void aReceiveThatEndsBeforeTheNextDeadlineMayComeBackEmpty() {
        orders.scheduleMessage(ServiceBusMessage.of("lamp"), time.now().plusMillis(60));
        ServiceBusClientBuilder sdk = run.namespace().provide(ServiceBusClientBuilder.class);
        try (var receiver = sdk.receiver().queueName("orders").buildClient()) {
            assertThat(receiver.receiveMessages(1, ofMillis(50))).isEmpty();
        }

        assertThatNoException().isThrownBy(() -> run.end(null));
    }

    @Test
    void thereMayBeNoNextDeadline() {
        orders.scheduleMessage(ServiceBusMessage.of("lamp"), time.now().plus(ofMinutes(7)));
        long cancelled =
                orders.scheduleMessage(ServiceBusMessage.of("sofa"), time.now().plus(ofMinutes(2)));
        orders.cancelScheduledMessages(List.of(cancelled));

        assertThat(time.advanceToNextDeadline()).isEqualTo(ofMinutes(7));
        assertThatThrownBy(time::advanceToNextDeadline).hasMessageContaining("no next deadline");
    }

    private void sendWithoutSessionId() {
        bus.admin()
                .createQueue(
                        "steps", QueueOptions.builder().requiresSession(true).build());
        run.client().getQueueSender("steps").sendMessage(ServiceBusMessage.of("lamp"));
    }

    private String story() {
        assertThat(bus).whenIdle();
        AssertionError failure = new AssertionError("The test failed.");
        run.end(failure);
        return failure.getSuppressed()[0].getMessage();
    }

    private void process(ProcessorHandler<MessageContext> handler) {
        run.client()
                .getQueueProcessor(
                        "orders",
                        ProcessorOptions.builder()
                                .onMessage(handler)
                                .onError(error -> {})
                                .build())
                .start();
    }

    private void processWithSdk(Consumer<ServiceBusReceivedMessageContext> handler) {
        processWithSdk("orders", handler);
    }

    private void processWithSdk(String queue, Consumer<ServiceBusReceivedMessageContext> handler) {
        ServiceBusProcessorClient processor = run.namespace()
                .provide(ServiceBusClientBuilder.class)
                .processor()
                .queueName(queue)
                .processMessage(handler)
                .processError(error -> {})
                .buildProcessorClient();
        sdkProcessors.add(processor);
        processor.start();
    }

    /** Stands for a slow call to a database. */
    private static void block(Duration realTime) {
        new CompletableFuture<Boolean>()
                .completeOnTimeout(true, realTime.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
