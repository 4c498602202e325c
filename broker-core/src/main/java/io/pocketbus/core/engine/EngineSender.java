package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.SenderLink;
import io.pocketbus.spi.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Where a message enters the engine: {@link Admission} checks it, and its {@link Destination} takes it in. */
final class EngineSender implements SenderLink, Events.Place {
    private final EngineConnection connection;
    private final Broker broker;
    private final EntityPath path;
    private @Nullable Destination resolved;

    EngineSender(EngineConnection connection, EntityPath path) {
        this.connection = connection;
        this.broker = connection.broker;
        this.path = path;
    }

    @Override
    public String path() {
        return resolved == null ? path.toString() : resolved.name;
    }

    @Override
    public CompletableFuture<Limits> attach() {
        return CompletableFuture.completedFuture(broker.call(path.name(), () -> Admission.limits(resolve())));
    }

    @Override
    public CompletableFuture<Void> send(List<ServiceBusMessage> messages, @Nullable Transaction transaction) {
        submit(messages, transaction, null);
        return EngineConnection.DONE;
    }

    @Override
    public CompletableFuture<List<Long>> schedule(List<ServiceBusMessage> messages, @Nullable Transaction transaction) {
        Admission.checkSchedulable(messages);
        List<Long> numbers = new ArrayList<>(messages.size());
        submit(messages, transaction, numbers);
        if (numbers.size() < messages.size()) {
            // Closing the namespace cuts a topic's batch short.
            broker.requireOpen();
        }
        return CompletableFuture.completedFuture(List.copyOf(numbers));
    }

    @Override
    public CompletableFuture<Void> cancelScheduled(List<Long> numbers, @Nullable Transaction transaction) {
        broker.run(EngineTransaction.scope(transaction, path.name()), () -> {
            Destination destination = resolve();
            destination.requireNot(EntityStatus.SEND_DISABLED);
            if (transaction == null) {
                destination.scheduled.requireAll(numbers);
                destination.scheduled.cancel(numbers);
            } else {
                connection.own(transaction).cancelScheduled(destination, numbers);
            }
        });
        return EngineConnection.DONE;
    }

    @Override
    public void close() {}

    /** Given a list for them, reports a number for each message, even for one that proves a duplicate (DUP-6). */
    private void submit(
            List<ServiceBusMessage> messages, @Nullable Transaction transaction, @Nullable List<Long> numbers) {
        String scope = EngineTransaction.scope(transaction, path.name());
        broker.enter(scope);
        try {
            Destination destination = resolve();
            if (transaction != null) {
                connection.own(transaction).send(destination, messages, numbers);
                return;
            }
            Admission.checkSend(destination, messages);
            destination.acceptAll(messages, numbers);
        } catch (ServiceBusException refusal) {
            for (ServiceBusMessage message : messages) {
                broker.events.emit(Kind.REFUSED, this, message, refusal);
            }
            throw refusal;
        } finally {
            broker.exit(scope);
        }
    }

    private Destination resolve() {
        if (resolved == null || resolved.deleted) {
            resolved = broker.entities.destination(path);
            connection.noteUse(resolved);
        }
        return resolved;
    }
}
