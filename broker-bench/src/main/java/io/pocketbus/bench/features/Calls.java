package io.pocketbus.bench.features;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.ServiceBusSession;
import io.pocketbus.ServiceBusTransaction;
import io.pocketbus.bench.contender.Consumer;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The operations that have both a blocking and an asynchronous form. Each future is joined before the next call. */
enum Calls {
    BLOCKING,
    ASYNCHRONOUS;

    void send(ServiceBusSender to, ServiceBusMessage message) {
        run(() -> to.sendMessage(message), () -> to.sendMessageAsync(message));
    }

    void send(ServiceBusSender to, ServiceBusMessage message, ServiceBusTransaction transaction) {
        run(() -> to.sendMessage(message, transaction), () -> to.sendMessageAsync(message, transaction));
    }

    void schedule(ServiceBusSender to, ServiceBusMessage message, Instant time) {
        run(() -> to.scheduleMessage(message, time), () -> to.scheduleMessagesAsync(List.of(message), time));
    }

    List<ServiceBusReceivedMessage> receive(ServiceBusReceiver from) {
        return get(
                () -> from.receiveMessages(1, Consumer.PATIENCE),
                () -> from.receiveMessagesAsync(1, Consumer.PATIENCE));
    }

    List<ServiceBusReceivedMessage> receiveDeferred(ServiceBusReceiver from, long sequenceNumber) {
        List<Long> numbers = List.of(sequenceNumber);
        return get(() -> from.receiveDeferredMessages(numbers), () -> from.receiveDeferredMessagesAsync(numbers));
    }

    List<ServiceBusReceivedMessage> peek(ServiceBusReceiver from) {
        return get(() -> from.peekMessages(1), () -> from.peekMessagesAsync(1));
    }

    void complete(ServiceBusReceiver from, ServiceBusReceivedMessage message) {
        run(() -> from.completeMessage(message), () -> from.completeMessageAsync(message));
    }

    void complete(ServiceBusReceiver from, ServiceBusReceivedMessage message, ServiceBusTransaction transaction) {
        run(() -> from.completeMessage(message, transaction), () -> from.completeMessageAsync(message, transaction));
    }

    void abandon(ServiceBusReceiver from, ServiceBusReceivedMessage message) {
        run(() -> from.abandonMessage(message), () -> from.abandonMessageAsync(message));
    }

    void deadLetter(ServiceBusReceiver from, ServiceBusReceivedMessage message) {
        run(
                () -> from.deadLetterMessage(message, "Refused", "Out of stock"),
                () -> from.deadLetterMessageAsync(message, "Refused", "Out of stock"));
    }

    void defer(ServiceBusReceiver from, ServiceBusReceivedMessage message) {
        run(() -> from.deferMessage(message), () -> from.deferMessageAsync(message));
    }

    void renewLock(ServiceBusReceiver from, ServiceBusReceivedMessage message) {
        run(() -> from.renewMessageLock(message), () -> from.renewMessageLockAsync(message));
    }

    byte @Nullable [] getState(ServiceBusSession session) {
        return this == BLOCKING ? session.getState() : session.getStateAsync().join();
    }

    void setState(ServiceBusSession session, byte @Nullable [] state) {
        run(() -> session.setState(state), () -> session.setStateAsync(state));
    }

    void commit(ServiceBusTransaction transaction) {
        run(transaction::commit, transaction::commitAsync);
    }

    private void run(Runnable blocking, Supplier<CompletableFuture<?>> asynchronous) {
        if (this == BLOCKING) {
            blocking.run();
        } else {
            asynchronous.get().join();
        }
    }

    private <T> T get(Supplier<T> blocking, Supplier<CompletableFuture<T>> asynchronous) {
        return this == BLOCKING ? blocking.get() : asynchronous.get().join();
    }
}
