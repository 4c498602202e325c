package io.pocketbus.core.hooks;

import static io.pocketbus.core.hooks.HookedConnection.unwrap;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.SenderLink;
import io.pocketbus.spi.Transaction;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A sender whose calls can be intercepted. */
record HookedSender(HookedConnection connection, EntityPath path, SenderLink engine) implements SenderLink {
    @Override
    public CompletableFuture<Limits> attach() {
        return connection.observe("a sender", path, engine::attach);
    }

    @Override
    public CompletableFuture<Void> send(List<ServiceBusMessage> messages, @Nullable Transaction transaction) {
        return connection.call(
                Call.Kind.SEND, path, transaction, () -> engine.send(onNamespaceClock(messages), unwrap(transaction)));
    }

    @Override
    public CompletableFuture<Void> whenRoom(List<ServiceBusMessage> messages) {
        return engine.whenRoom(messages);
    }

    @Override
    public CompletableFuture<List<Long>> schedule(List<ServiceBusMessage> messages, @Nullable Transaction transaction) {
        return connection.call(
                Call.Kind.SEND,
                path,
                transaction,
                () -> engine.schedule(onNamespaceClock(messages), unwrap(transaction)));
    }

    @Override
    public CompletableFuture<Void> cancelScheduled(List<Long> sequenceNumbers, @Nullable Transaction transaction) {
        return connection.call(
                Call.Kind.CANCEL_SCHEDULED,
                path,
                transaction,
                () -> engine.cancelScheduled(sequenceNumbers, unwrap(transaction)));
    }

    @Override
    public void close() {
        engine.close();
    }

    private List<ServiceBusMessage> onNamespaceClock(List<ServiceBusMessage> messages) {
        RemoteClients clients = connection.hooks.remoteClients();
        if (!clients.shiftsTimes()) {
            return messages;
        }
        return messages.stream()
                .map(message -> {
                    Instant due = message.scheduledEnqueueTime();
                    return due == null
                            ? message
                            : message.toBuilder()
                                    .scheduledEnqueueTime(clients.toNamespaceClock(due))
                                    .build();
                })
                .toList();
    }
}
