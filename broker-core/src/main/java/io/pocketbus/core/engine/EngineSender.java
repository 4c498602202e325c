package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.core.entity.Destination;
import io.pocketbus.core.hooks.Call;
import io.pocketbus.core.hooks.Hooks;
import io.pocketbus.core.routing.Admission;
import io.pocketbus.core.routing.Router;
import io.pocketbus.core.runtime.EventDetails;
import io.pocketbus.core.runtime.Events;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.SenderLink;
import io.pocketbus.spi.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Where a message enters the engine: {@link Admission} checks it, and the {@link Router} takes it in. */
final class EngineSender implements SenderLink, Events.Place {
    private final EngineConnection connection;
    private final Namespace namespace;
    private final Operations operations;
    private final Hooks hooks;
    private final EntityPath path;
    private @Nullable Destination resolved;
    private boolean closed;

    EngineSender(EngineConnection connection, EntityPath path) {
        this.connection = connection;
        this.path = path;
        namespace = connection.namespace();
        operations = namespace.operations();
        hooks = connection.hooks();
    }

    @Override
    public String path() {
        return resolved == null ? path.toString() : resolved.name();
    }

    @Override
    public CompletableFuture<Limits> attach() {
        return hooks.observed(
                "a sender",
                path,
                () -> CompletableFuture.completedFuture(operations.call(() -> Admission.limits(resolve()))));
    }

    @Override
    public CompletableFuture<Void> send(List<ServiceBusMessage> messages, @Nullable Transaction transaction) {
        return hooks.call(Call.Kind.SEND, connection, path, transaction, () -> {
            submit(messages, transaction, null);
            return operations.acknowledge(transaction);
        });
    }

    @Override
    public CompletableFuture<Void> whenRoom(List<ServiceBusMessage> messages) {
        operations.enter();
        try {
            return new WaitingSend(resolve(), messages, () -> closed).await();
        } catch (ServiceBusException refusal) {
            // No room would help. The send that follows is refused, and traced.
            return Operations.DONE;
        } finally {
            operations.exit();
        }
    }

    @Override
    public CompletableFuture<List<Long>> schedule(List<ServiceBusMessage> messages, @Nullable Transaction transaction) {
        return hooks.call(Call.Kind.SEND, connection, path, transaction, () -> {
            List<Long> numbers = new ArrayList<>(messages.size());
            submit(messages, transaction, numbers);
            return operations.whenDurable(CompletableFuture.completedFuture(List.copyOf(numbers)));
        });
    }

    @Override
    public CompletableFuture<Void> cancelScheduled(List<Long> numbers, @Nullable Transaction transaction) {
        return hooks.call(Call.Kind.CANCEL_SCHEDULED, connection, path, transaction, () -> {
            operations.run(() -> cancel(numbers, transaction));
            return operations.acknowledge(transaction);
        });
    }

    /** Ends its waits for room, which every operation looks at again. */
    @Override
    public void close() {
        operations.runIfOpen(() -> closed = true);
    }

    /** Gives out a message's number now, if the caller has a list to be told it in, even for a duplicate (SCH-2, DUP-6). */
    static long numberInAdvance(Destination to, ServiceBusMessage message, @Nullable List<Long> told) {
        if (told == null) {
            return Router.NO_NUMBER;
        }
        long number = to.nextNumber(message);
        told.add(number);
        return number;
    }

    /** Sends, or given a list for the messages' numbers, schedules. */
    private void submit(
            List<ServiceBusMessage> given, @Nullable Transaction transaction, @Nullable List<Long> numbers) {
        List<ServiceBusMessage> messages = hooks.remoteClients().toNamespaceClock(given);
        operations.enter();
        try {
            if (numbers != null) {
                Admission.checkSchedulable(messages);
            }
            Destination destination = resolve();
            if (transaction != null) {
                connection.own(transaction).send(destination, messages, numbers);
                return;
            }
            Admission.checkSend(destination, messages);
            for (int i = 0; i < messages.size(); i++) {
                ServiceBusMessage message = messages.get(i);
                namespace.router().accept(destination, message, numberInAdvance(destination, message, numbers));
            }
        } catch (ServiceBusException refusal) {
            for (ServiceBusMessage message : messages) {
                namespace.context().events().emit(Kind.REFUSED, this, message, EventDetails.refused(refusal));
            }
            throw refusal;
        } finally {
            operations.exit();
        }
    }

    private void cancel(List<Long> numbers, @Nullable Transaction transaction) {
        Destination destination = resolve();
        destination.requireNot(EntityStatus.SEND_DISABLED);
        if (transaction == null) {
            destination.scheduled().requireAll(numbers);
            destination.scheduled().cancel(numbers);
        } else {
            connection.own(transaction).cancelScheduled(destination, numbers);
        }
    }

    /** Returns the queue or topic. One that was deleted and created again is found anew. */
    private Destination resolve() {
        if (resolved == null || resolved.isDeleted()) {
            resolved = namespace.entities().destination(path);
            connection.noteUse(resolved);
        }
        return resolved;
    }
}
