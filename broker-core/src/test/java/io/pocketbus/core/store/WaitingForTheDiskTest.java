package io.pocketbus.core.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.core.Adapters;
import io.pocketbus.core.StorageException;
import io.pocketbus.spi.EntityPath;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What callers see while a sync is under way, and when it fails. */
class WaitingForTheDiskTest extends StorageFixture {
    private static final Duration LONG = Duration.ofHours(1);

    private final CompletableFuture<Void> syncing = new CompletableFuture<>();
    private final CompletableFuture<Void> maySync = new CompletableFuture<>();
    private final AtomicInteger syncs = new AtomicInteger();
    private ServiceBusSender sender;

    @BeforeEach
    void createAQueue() {
        open().admin().createQueue("orders");
        sender = bus.client().getQueueSender("orders");
    }

    @AfterEach
    void letTheDiskGo() {
        maySync.complete(null);
    }

    private void holdSyncs() {
        disk.watch(call -> {
            if (call.equals("sync")) {
                syncs.incrementAndGet();
                syncing.complete(null);
                maySync.join();
            }
        });
    }

    @Test
    void nobodySeesAMessageBeforeItIsSynced() {
        var waiting = receiver("orders").receiveMessagesAsync(1, LONG);
        holdSyncs();

        var sent = sender.sendMessageAsync(ServiceBusMessage.of("a"));
        syncing.join();
        var peeked = receiver("orders").peekMessagesAsync(1);

        assertThat(List.of(sent, waiting, peeked)).noneMatch(CompletableFuture::isDone);
        maySync.complete(null);
        assertThat(waiting.join()).hasSize(1);
        assertThat(peeked.join()).hasSize(1);
    }

    @Test
    void aJmsBrowserDoesNotSeeItEither() {
        var browser = Adapters.connect(bus).openBrowser(EntityPath.parse("orders"), "");
        holdSyncs();
        var sent = sender.sendMessageAsync(ServiceBusMessage.of("a"));
        syncing.join();

        var browsed = browser.poll(1);

        assertThat(List.of(sent, browsed)).noneMatch(CompletableFuture::isDone);
        maySync.complete(null);
        assertThat(browsed.join()).hasSize(1);
    }

    @Test
    void aReceiveWaitsOnlyForTheMessagesThatItGets() {
        send("orders", "abandoned", "synced");
        var receiver = receiver("orders");
        var abandoned = next(receiver);
        holdSyncs();

        var sent = sender.sendMessageAsync(ServiceBusMessage.of("unsynced"));
        syncing.join();
        assertThat(next(receiver).bodyAsString()).isEqualTo("synced");
        var third = receiver.receiveMessagesAsync(1, LONG);
        var abandoning = receiver.abandonMessageAsync(abandoned);
        var again = receiver.receiveMessagesAsync(1, LONG);

        assertThat(List.of(sent, third, abandoning, again)).noneMatch(CompletableFuture::isDone);
        maySync.complete(null);
        assertThat(third.join().get(0).bodyAsString()).isEqualTo("unsynced");
        assertThat(again.join().get(0).deliveryCount()).isOne();
    }

    @Test
    void callsThatComeDuringOneSyncShareTheNext() {
        holdSyncs();
        List<CompletableFuture<?>> sends =
                new ArrayList<>(List.of(sender.sendMessageAsync(ServiceBusMessage.of("first"))));
        syncing.join();
        for (int i = 0; i < 100; i++) {
            sends.add(sender.sendMessageAsync(ServiceBusMessage.of("later")));
        }

        maySync.complete(null);
        sends.forEach(CompletableFuture::join);

        assertThat(syncs).hasValue(2);
    }

    @Test
    void aReceiveThatIsCancelledWhileItsDeletionIsSyncedLosesNothing() {
        send("orders", "a");
        var deleting = ReceiverOptions.builder()
                .receiveMode(ServiceBusReceiveMode.RECEIVE_AND_DELETE)
                .build();
        holdSyncs();
        var receive = bus.client().getQueueReceiver("orders", deleting).receiveMessagesAsync(1, LONG);
        syncing.join();

        Thread canceller = new Thread(() -> receive.cancel(false));
        canceller.start();
        while (canceller.isAlive() && canceller.getState() != Thread.State.WAITING) {
            Thread.onSpinWait();
        }
        maySync.complete(null);
        receive.exceptionally(cancelled -> List.of()).join();

        assertThat(receive).isCancelled();
        assertThat(next(receiver("orders")).bodyAsString()).isEqualTo("a");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void aReceiveThatWillNotWaitForAMessageStillWaitsForTheDisk(int prefetch) {
        send("orders", "a", "b", "c", "d", "e");
        var options = ReceiverOptions.builder()
                .receiveMode(ServiceBusReceiveMode.RECEIVE_AND_DELETE)
                .prefetchCount(prefetch)
                .build();
        var receiver = bus.client().getQueueReceiver("orders", options);

        assertThat(Stream.generate(() -> next(receiver).bodyAsString()).limit(5))
                .containsExactly("a", "b", "c", "d", "e");
    }

    @ParameterizedTest
    @ValueSource(strings = {"write", "sync"})
    void afterAFailureEverythingIsRefusedUntilTheNamespaceIsBuiltAgain(String failing) {
        bus.admin().createQueue("other");
        send("orders", "acknowledged");
        var waiting = receiver("other").receiveMessagesAsync(1, LONG);
        disk.watch(call -> {
            if (call.equals(failing)) {
                disk.watch(later -> {});
                throw new IOException("No space left on device");
            }
        });

        assertThatThrownBy(() -> send("orders", "refused"))
                .isInstanceOf(StorageException.class)
                .hasMessageContainingAll("/simulated", "No space left on device", "build it again");
        assertThatThrownBy(waiting::join).hasCauseInstanceOf(StorageException.class);
        assertThatThrownBy(() -> send("orders", "too late")).isInstanceOf(StorageException.class);
        assertThatThrownBy(() -> next(receiver("orders"))).isInstanceOf(StorageException.class);
        assertThatThrownBy(bus.admin()::listQueues).isInstanceOf(StorageException.class);

        bus.close();
        open();
        assertThat(bodies("orders")).startsWith("acknowledged").doesNotContain("too late");
    }

    @Test
    void aFailureEndsAWaitForRoom() {
        bus.admin()
                .createQueue("full", QueueOptions.builder().maxMessageCount(1).build());
        send("full", "a");
        var waiting = new FutureTask<>(
                () -> bus.client().getQueueSender("full").sendMessageWhenRoom(ServiceBusMessage.of("b"), LONG), true);
        Thread producer = new Thread(waiting);
        producer.start();
        while (producer.isAlive() && producer.getState() != Thread.State.WAITING) {
            Thread.onSpinWait();
        }
        disk.watch(call -> {
            throw new IOException("No space left on device");
        });

        assertThatThrownBy(() -> send("orders", "refused")).isInstanceOf(StorageException.class);

        assertThatThrownBy(() -> waiting.get(20, TimeUnit.SECONDS)).hasCauseInstanceOf(StorageException.class);
    }

    @Test
    void anInterruptedCallerDoesNotDisturbTheOthers() {
        Thread.currentThread().interrupt();
        var sent = sender.sendMessageAsync(ServiceBusMessage.of("a"));
        sent.join();
        assertThat(Thread.interrupted()).isTrue();
        send("orders", "b");

        cutPower();

        assertThat(bodies("orders")).containsExactly("a", "b");
    }
}
