package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.ClosedException;
import io.pocketbus.MessageContext;
import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.ProcessorHandler;
import io.pocketbus.ProcessorOptions;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.spi.EntityPath;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What an application that embeds a namespace needs: back-pressure, figures, and a clean end. */
@Timeout(60)
class RunningItTest extends OrdersFixture {
    private static final Duration LONG = Duration.ofMinutes(5);

    @Test
    void aQueueWithABoundCountsAllButDeadLetters() {
        bound(4);
        send("locked", "dead");
        sender.scheduleMessage(ServiceBusMessage.of("scheduled"), START.plus(HOUR));
        var transaction = client.beginTransaction();
        sender.sendMessage(ServiceBusMessage.of("uncommitted"), transaction);
        next(receiver);

        assertThatThrownBy(() -> send("one too many"))
                .isInstanceOf(ServiceBusQuotaExceededException.class)
                .hasMessageContaining("maxMessageCount");
        receiver.deadLetterMessage(next(receiver));
        send("fits");
        transaction.rollback();
        send("fits too");
        assertThat(bus.resubmitDeadLetters("orders")).as("it is full again").isZero();
    }

    @Test
    void aSendWaitsForRoomAndIsNeverRefusedMeanwhile() {
        bound(1);
        send("a");
        var sent = sendWhenRoom(LONG);

        receiver.completeMessage(next(receiver));

        sent.join();
        assertThat(next(receiver).bodyAsString()).isEqualTo("waited");
        assertThat(bus.count(Kind.REFUSED)).isZero();
    }

    @Test
    void aSendWaitsForTheMemoryBudgetToo() {
        try (Pocketbus small = Pocketbus.builder().memoryBudget(150_000).build()) {
            small.admin().createQueue("q");
            ServiceBusSender to = small.client().getQueueSender("q");
            ServiceBusMessage large = ServiceBusMessage.of(new byte[100_000]);
            to.sendMessage(large);
            var sent = waiting(() -> to.sendMessageWhenRoom(large, LONG));

            small.purge("q");

            sent.join();
            assertThat(small.inspect("q")).hasSize(1);
        }
    }

    @Test
    void aSendForWhichNoRoomComesInTimeIsRefused() {
        bound(1);
        send("a");
        var sent = sendWhenRoom(LONG);

        time.advance(LONG);

        assertThatThrownBy(sent::join).hasCauseInstanceOf(ServiceBusQuotaExceededException.class);
        assertThrows(
                ServiceBusQuotaExceededException.class,
                () -> sender.sendMessageWhenRoom(ServiceBusMessage.of("b"), Duration.ofMillis(1)));
    }

    @Test
    void closingTheSenderOrDeletingTheQueueEndsTheWait() {
        bound(1);
        send("a");
        var closed = sendWhenRoom(LONG);
        var deleted =
                waiting(() -> client.getQueueSender("orders").sendMessageWhenRoom(ServiceBusMessage.of("b"), LONG));

        sender.close();
        assertThatThrownBy(closed::join).hasCauseInstanceOf(ClosedException.class);
        bus.admin().deleteQueue("orders");
        assertThatThrownBy(deleted::join).hasCauseInstanceOf(MessagingEntityNotFoundException.class);
    }

    @Test
    void manyProducersPassEverythingThroughASmallBound() {
        bound(3);
        AtomicInteger handled = new AtomicInteger();
        process(context -> handled.incrementAndGet());

        IntStream.range(0, 4)
                .mapToObj(producer -> CompletableFuture.runAsync(
                        () -> IntStream.range(0, 250)
                                .forEach(i -> sender.sendMessageWhenRoom(ServiceBusMessage.of("a"), LONG)),
                        RunningItTest::onANewThread))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(bus.drain(LONG).isComplete()).isTrue();
        assertThat(handled).hasValue(1_000);
    }

    @Test
    void theFiguresPutEachMessageInOneCount() {
        send("deferred", "dead", "locked");
        time.advance(HOUR);
        send("available", "available");
        sender.scheduleMessage(ServiceBusMessage.of("scheduled"), time.now().plus(HOUR));
        receiver.deferMessage(next(receiver));
        receiver.deadLetterMessage(next(receiver));
        next(receiver);
        client.getQueueReceiver("orders").peekMessages(1);

        assertThat(bus.figures("orders")).isEqualTo(new EntityFigures("orders", 2, 1, 1, 1, 1, HOUR, 1, null));
        receiver.close();
        assertThat(bus.figures()).singleElement().matches(figures -> figures.consumers() == 0);
    }

    @Test
    void aSessionsHolderAndOneWhoWaitsForASessionAreConsumers() {
        bus.admin()
                .createQueue(
                        "steps", QueueOptions.builder().requiresSession(true).build());
        var holder = client.getQueueReceiver(
                "steps", ReceiverOptions.builder().sessionId("s").build());
        var accept =
                Adapters.connect(bus).acceptSession(EntityPath.parse("steps"), ServiceBusReceiveMode.PEEK_LOCK, null);
        assertThat(bus.figures("steps").consumers()).isEqualTo(2);

        holder.close();
        accept.cancel(false);

        assertThat(bus.figures("steps").consumers()).isZero();
    }

    @Test
    void aHandlersLastExceptionIsAmongTheFigures() {
        sender.sendMessage(ServiceBusMessage.builder().messageId("m").build());
        process(context -> {
            throw new IllegalStateException("no database");
        });

        DrainResult result = bus.drain(LONG);

        assertThat(result.isComplete()).as("a dead letter cannot be worked off").isTrue();
        assertThat(result).hasToString("Left: 1 dead-lettered in 'orders'.");
        assertThat(bus.figures("orders").lastError())
                .isEqualTo(new EntityFigures.HandlerError(START, "m", "java.lang.IllegalStateException: no database"));
    }

    @Test
    void drainingDoesNotWaitForWhatNobodyWillWorkOff() {
        bus.admin().createQueue("unread");
        client.getQueueSender("unread").sendMessage(ServiceBusMessage.of("a"));
        sender.scheduleMessage(ServiceBusMessage.of("b"), START.plus(HOUR));
        send("c");
        process(context -> {});

        DrainResult result = bus.drain(LONG);

        assertThat(result.isComplete()).isFalse();
        assertThat(result).hasToString("Left: 1 scheduled in 'orders'; 1 available in 'unread'.");
    }

    @Test
    void drainingEndsAtItsTimeOut() {
        send("a");
        next(receiver);

        assertThat(bus.drain(Duration.ofMillis(20))).hasToString("Left: 1 locked in 'orders'.");
    }

    @Test
    void drainingWaitsForWhatHandlersScheduleWithinTheTimeOut() {
        try (Pocketbus real = Pocketbus.create()) {
            real.admin().createQueue("jobs");
            ServiceBusSender jobs = real.client().getQueueSender("jobs");
            AtomicInteger attempts = new AtomicInteger();
            jobs.sendMessage(ServiceBusMessage.of("job"));
            real.client()
                    .getQueueProcessor(
                            "jobs",
                            ProcessorOptions.builder()
                                    .onMessage(context -> {
                                        if (attempts.incrementAndGet() < 3) {
                                            jobs.scheduleMessage(
                                                    ServiceBusMessage.of("retry"),
                                                    Instant.now().plusMillis(30));
                                        }
                                    })
                                    .build())
                    .start();

            assertThat(real.drain(LONG)).hasToString("Nothing is left.");
            assertThat(attempts).hasValue(3);
        }
    }

    @Test
    void aCorrelationIdHasOneStoryForAllItsMessages() {
        try (Pocketbus traced = Pocketbus.builder().trace(true).build()) {
            traced.admin().createQueue("q");
            for (String id : List.of("request", "other", "reply")) {
                traced.client()
                        .getQueueSender("q")
                        .sendMessage(ServiceBusMessage.builder()
                                .messageId(id)
                                .correlationId(id.equals("other") ? null : "order-7")
                                .build());
            }

            MessageTrace story = traced.explainCorrelation("order-7");

            assertThat(story.events())
                    .extracting(event -> event.message().messageId())
                    .containsExactly("request", "reply");
            assertThat(story.copies()).hasSize(2);
            assertThat(story.toString()).startsWith("Correlation id 'order-7':").contains("'reply' accepted by 'q'");
        }
    }

    private void bound(long count) {
        bus.admin().updateQueue("orders", options -> options.maxMessageCount(count));
    }

    private void process(ProcessorHandler<MessageContext> handler) {
        client.getQueueProcessor(
                        "orders", ProcessorOptions.builder().onMessage(handler).build())
                .start();
    }

    private CompletableFuture<Void> sendWhenRoom(Duration maxWait) {
        return waiting(() -> sender.sendMessageWhenRoom(ServiceBusMessage.of("waited"), maxWait));
    }

    /** Makes the call on another thread, and returns once that waits. */
    private static CompletableFuture<Void> waiting(Runnable call) {
        return CompletableFuture.runAsync(call, task -> {
            Thread thread = onANewThread(task);
            await().pollInterval(Duration.ofMillis(1))
                    .until(() -> LockSupport.getBlocker(thread) instanceof ForkJoinPool.ManagedBlocker);
        });
    }

    private static Thread onANewThread(Runnable task) {
        Thread thread = new Thread(task);
        thread.start();
        return thread;
    }
}
