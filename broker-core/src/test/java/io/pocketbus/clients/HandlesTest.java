package io.pocketbus.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.AutoLockRenewer;
import io.pocketbus.ClientOptions;
import io.pocketbus.ClosedException;
import io.pocketbus.ProcessorOptions;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.SessionProcessorOptions;
import io.pocketbus.behaviour.Proves;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class HandlesTest extends ClientsFixture {
    @Test
    void closingAClientLeavesOtherClientsAlone() {
        var other = bus.client().getQueueSender("orders");
        var own = client.getQueueSender("orders");
        client.close();
        client.close();
        assertThat(own.isClosed()).isTrue();
        assertThatThrownBy(() -> client.getQueueSender("orders")).isInstanceOf(IllegalStateException.class);
        other.sendMessage(ServiceBusMessage.of("a"));
        assertThat(remaining("orders")).isOne();
    }

    @Test
    void everythingCanStillBeClosedAfterTheNamespace() {
        send("a", "b");
        var receiver = receiver(ReceiverOptions.builder().prefetchCount(2).autoLockRenewer(new AutoLockRenewer()));
        var transaction = client.beginTransaction();
        receiver.completeMessage(next(receiver), transaction);
        var pending = receiver().receiveMessagesAsync(1);
        bus.close();
        assertThatThrownBy(pending::join).cause().isExactlyInstanceOf(ClosedException.class);
        transaction.close();
        client.close();
        assertThat(receiver.isClosed()).isTrue();
    }

    @Test
    void aClientKeepsNothingReachableThatIsFinishedWith() {
        try (var renewer = new AutoLockRenewer()) {
            var open = receiver(ReceiverOptions.builder().autoLockRenewer(renewer));
            List<WeakReference<?>> finished = useAndFinish(open, renewer);
            eventually(() -> {
                System.gc();
                return finished.stream().allMatch(reference -> reference.get() == null);
            });
            assertThat(open.isClosed()).isFalse();
        }
    }

    private List<WeakReference<?>> useAndFinish(ServiceBusReceiver open, AutoLockRenewer renewer) {
        send("a", "b");
        var settled = next(open);
        open.completeMessage(settled);
        var closed = receiver(ReceiverOptions.builder().autoLockRenewer(renewer).prefetchCount(1));
        next(closed);
        closed.close();
        var processor = client.getQueueProcessor(
                "orders",
                ProcessorOptions.builder()
                        .onMessage(this::record)
                        .onError(errors::add)
                        .build());
        processor.start();
        processor.close();
        var forgotten = client.getQueueSender("orders");
        return List.of(
                new WeakReference<>(settled),
                new WeakReference<>(closed),
                new WeakReference<>(processor),
                new WeakReference<>(forgotten));
    }

    @Test
    @Proves("TXN-3")
    void aMessageCountsAsSettledOnlyOnceItsTransactionCommits() {
        send("a");
        var receiver = receiver();
        var message = next(receiver);
        try (var transaction = client.beginTransaction()) {
            receiver.completeMessage(message, transaction);
        }
        assertThat(message.lockToken()).isNotNull();
        var transaction = client.beginTransaction();
        receiver.completeMessageAsync(message, transaction).join();
        transaction.commitAsync().join();
        assertThat(message.lockToken()).isNull();
        assertThat(message.lockedUntil()).isNull();
    }

    @Test
    void aBadPropertyIsRefusedBeforeTheMessageIsSettled() {
        send("a");
        var receiver = receiver();
        var message = next(receiver);
        assertThatThrownBy(() -> receiver.abandonMessage(message, Map.of("x", new Object())))
                .isInstanceOf(IllegalArgumentException.class);
        receiver.completeMessage(message);
    }

    @Test
    void handlesSayWhatTheyAreFor() {
        var deadLetters = client.getSubscriptionReceiver(
                "events",
                "audit",
                ReceiverOptions.builder()
                        .subQueue(ServiceBusSubQueue.DEAD_LETTER)
                        .clientIdentifier("triage")
                        .build());
        assertThat(deadLetters.entityPath()).isEqualTo("events/Subscriptions/audit/$DeadLetterQueue");
        assertThat(deadLetters.clientIdentifier()).isEqualTo("triage");
        assertThat(deadLetters.session()).isNull();
        assertThat(client.getTopicSender("events").entityName()).isEqualTo("events");
    }

    @Test
    void optionsThatCannotWorkAreRefused() {
        List<Supplier<Object>> mistakes = List.of(
                () -> ReceiverOptions.builder().prefetchCount(50_001),
                () -> ReceiverOptions.builder().maxWaitTime(Duration.ZERO),
                () -> ReceiverOptions.builder()
                        .sessionId("s")
                        .subQueue(ServiceBusSubQueue.DEAD_LETTER)
                        .build(),
                () -> ReceiverOptions.builder()
                        .receiveMode(ServiceBusReceiveMode.RECEIVE_AND_DELETE)
                        .autoLockRenewer(new AutoLockRenewer())
                        .build(),
                () -> ProcessorOptions.builder().onError(errors::add).build(),
                () -> SessionProcessorOptions.builder().onError(errors::add).build(),
                () -> ProcessorOptions.builder().maxConcurrentCalls(0),
                () -> ClientOptions.builder().retryTotal(-1),
                () -> new AutoLockRenewer(Duration.ZERO),
                () -> receiver().receiveMessages(1, SECOND.negated()));
        for (Supplier<Object> mistake : mistakes) {
            assertThatThrownBy(mistake::get).isInstanceOf(IllegalArgumentException.class);
        }
    }
}
