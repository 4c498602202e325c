package io.pocketbus.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.pocketbus.ProcessorOptions;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.core.BrokerEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A caller that stops part of the way through loses no message, and harms no other caller. */
class InterruptionTest extends LoopbackFixture {
    private static final ReceiverOptions DELETING = ReceiverOptions.builder()
            .receiveMode(ServiceBusReceiveMode.RECEIVE_AND_DELETE)
            .build();

    private final List<String> sent =
            IntStream.range(0, 400).mapToObj(Integer::toString).toList();
    private final List<String> seen = new CopyOnWriteArrayList<>();

    @ParameterizedTest
    @ValueSource(ints = {0, 20})
    void closingABusyReceiveAndDeleteProcessorLosesNothing(int prefetch) {
        sendAll();
        ProcessorOptions options = ProcessorOptions.builder()
                .receiveMode(ServiceBusReceiveMode.RECEIVE_AND_DELETE)
                .prefetchCount(prefetch)
                .maxConcurrentCalls(4)
                .onMessage(context -> seen.add(context.message().bodyAsString()))
                .onError(context -> seen.add(context.exception().toString()))
                .build();

        for (int round = 0; round < 6; round++) {
            int before = seen.size();
            try (var processor = remote.getQueueProcessor("orders", options)) {
                processor.start();
                await().pollInterval(Duration.ofMillis(1))
                        .atMost(PATIENCE)
                        .until(() -> seen.size() > before || before == sent.size());
            }
        }

        expectEachSeenOrStillQueued();
    }

    @ParameterizedTest
    @EnumSource(names = {"LOCKED", "COMPLETED"})
    void aReceiveAndDeleteThatIsCancelledAndThenClosedLosesNothing(BrokerEvent.Kind moment) {
        sendAll();
        for (int round = 0; round < 10; round++) {
            try (ServiceBusReceiver receiver = remote.getQueueReceiver("orders", DELETING)) {
                CompletableFuture<?> reached = next(moment);
                var receive = receiver.receiveMessagesAsync(5, PATIENCE);
                reached.join();
                if (!receive.cancel(false)) {
                    see(receive.join());
                }
            }
        }

        expectEachSeenOrStillQueued();
    }

    @Test
    void aReceiveAndDeleteThatIsInterruptedAndThenClosedLosesNothing() {
        sendAll();
        for (int round = 0; round < 10; round++) {
            try (ServiceBusReceiver receiver = remote.getQueueReceiver("orders", DELETING)) {
                var interrupting = next(BrokerEvent.Kind.COMPLETED).thenRun(Thread.currentThread()::interrupt);
                var unused = catchThrowable(() -> see(receiver.receiveMessages(5, PATIENCE)));
                interrupting.join();
                assertThat(Thread.interrupted()).isTrue();
            }
        }

        expectEachSeenOrStillQueued();
    }

    @Test
    void callsOnAnInterruptedThreadLeaveTheSessionsOfOtherThreadsAlone() {
        bus.admin()
                .createQueue(
                        "steps", QueueOptions.builder().requiresSession(true).build());
        var step = ServiceBusMessage.builder().body("step").sessionId("s").build();
        var holder = remote.getQueueReceiver(
                "steps", ReceiverOptions.builder().sessionId("s").build());
        var sender = remote.getQueueSender("orders");
        var receiver = remote.getQueueReceiver("orders");
        sender.sendMessage(ServiceBusMessage.of("first"));
        ServiceBusReceivedMessage first = receiveOne(receiver);

        for (Runnable call : List.<Runnable>of(
                () -> sender.sendMessage(ServiceBusMessage.of("second")),
                () -> receiver.renewMessageLock(first),
                () -> receiver.completeMessage(first),
                () -> receiver.peekMessages(1),
                () -> receiver.receiveMessages(1, PATIENCE),
                () -> holder.receiveMessages(1, PATIENCE))) {
            Thread.currentThread().interrupt();
            var unused = catchThrowable(call::run);
            assertThat(Thread.interrupted()).isTrue();
        }

        remote.getQueueSender("steps").sendMessage(step);
        holder.completeMessage(receiveOne(holder));
    }

    private void sendAll() {
        bus.client()
                .getQueueSender("orders")
                .sendMessages(sent.stream().map(ServiceBusMessage::of).toList());
    }

    private void see(List<ServiceBusReceivedMessage> messages) {
        messages.forEach(message -> seen.add(message.bodyAsString()));
    }

    private CompletableFuture<?> next(BrokerEvent.Kind kind) {
        var next = new CompletableFuture<BrokerEvent>();
        var listening = bus.addListener(event -> {
            if (event.kind() == kind) {
                next.complete(event);
            }
        });
        return next.thenRun(listening::close);
    }

    private void expectEachSeenOrStillQueued() {
        List<String> accountedFor = new ArrayList<>(seen);
        var peeker = bus.client().getQueueReceiver("orders");
        for (var page = peeker.peekMessages(100); !page.isEmpty(); page = peeker.peekMessages(100)) {
            page.forEach(message -> accountedFor.add(message.bodyAsString()));
        }
        assertThat(accountedFor).hasSameElementsAs(sent);
        assertThat(seen).isNotEmpty();
    }
}
