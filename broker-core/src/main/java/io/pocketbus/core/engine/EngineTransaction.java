package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.core.delivery.Lifecycle;
import io.pocketbus.core.delivery.Partitions;
import io.pocketbus.core.delivery.Session;
import io.pocketbus.core.delivery.Snapshot;
import io.pocketbus.core.entity.Destination;
import io.pocketbus.core.entity.Entity;
import io.pocketbus.core.entity.Topic;
import io.pocketbus.core.hooks.Call;
import io.pocketbus.core.policy.Names;
import io.pocketbus.core.routing.Admission;
import io.pocketbus.core.routing.Router;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.core.runtime.EventDetails;
import io.pocketbus.core.runtime.Timer;
import io.pocketbus.core.time.Nanos;
import io.pocketbus.spi.Settlement;
import io.pocketbus.spi.Transaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Operations that are checked as they come and take effect at the commit (TXN-1). What it holds counts against its
 * entity's size and the memory budget meanwhile, so the commit has only to check that entities and locks are still there.
 */
final class EngineTransaction implements Transaction, Namespace.OpenTransaction, Timer.Task {
    /** Counted from the first operation (TXN-4). */
    private static final Duration TIME_LIMIT = Duration.ofMinutes(2);

    private static final int MAX_MESSAGES = 100;

    private final EngineConnection connection;
    private final Namespace namespace;
    private final Context context;
    private final boolean crossEntity;
    private final Timer timeOut;
    private final List<Step> steps = new ArrayList<>();
    private final List<Long> scheduledHere = new ArrayList<>();
    private TransactionBinding binding = TransactionBinding.EMPTY;
    private int messagesSent;
    private int heldMessages;
    private long heldBytes;
    private long heldWeight;
    private boolean finished;
    private @Nullable String abortedBecause;
    private @Nullable ServiceBusException lostLock;

    EngineTransaction(EngineConnection connection, boolean crossEntity) {
        this.connection = connection;
        this.crossEntity = crossEntity;
        namespace = connection.namespace();
        context = namespace.context();
        timeOut = new Timer(context.timers(), this);
    }

    /** A commit that a fault has stopped still finishes its transaction. */
    @Override
    public CompletableFuture<Void> commit() {
        try {
            return connection.hooks().call(Call.Kind.COMMIT, connection, null, null, () -> {
                namespace.operations().run(this::apply);
                return namespace.operations().whenDurable(Operations.DONE);
            });
        } catch (RuntimeException e) {
            var unused = rollback();
            throw e;
        }
    }

    @Override
    public CompletableFuture<Void> rollback() {
        namespace.operations().runIfOpen(() -> {
            abort("it was rolled back");
            finished = true;
        });
        return Operations.DONE;
    }

    @Override
    public void onTimer() {
        abort("it timed out " + TIME_LIMIT.toMinutes() + " minutes after its first operation");
    }

    boolean belongsTo(EngineConnection other) {
        return connection.equals(other);
    }

    /** Adds a send. A transaction may have 100 messages (TXN-5), and sends to other entities via its first (TXN-7). */
    void send(Destination to, List<ServiceBusMessage> messages, @Nullable List<Long> toldNumbers) {
        Entity first = crossEntity ? connection.noteUse(to) : to;
        boolean local = first.root().equals(to);
        // A topic has no transfer dead-letter queue, so a send through one has to be sure of its destination.
        boolean direct = local || first instanceof Topic;
        TransactionBinding wider = bindingWith(first.root());
        wider = local ? wider.withSends(to, messages) : wider;
        if (messagesSent + messages.size() > MAX_MESSAGES) {
            throw new ServiceBusQuotaExceededException("A transaction can send at most " + MAX_MESSAGES
                    + " messages. Commit it, and send the rest in another.");
        }
        long bytes = Admission.checkContent(to, messages);
        if (direct) {
            Admission.checkSend(to, messages);
        } else {
            Admission.checkQuota(first.root(), 0, bytes);
            Admission.checkMemory(to, messages);
        }
        messagesSent += messages.size();
        hold(first.root(), local ? messages.size() : 0, bytes, Admission.weight(to, messages));
        for (ServiceBusMessage message : messages) {
            long number = EngineSender.numberInAdvance(to, message, toldNumbers);
            if (local && toldNumbers != null) {
                scheduledHere.add(number);
            }
            add(wider, direct ? directSend(to, message, number) : viaSend(first, to, message, number));
        }
    }

    void cancelScheduled(Destination at, List<Long> numbers) {
        TransactionBinding wider = bindingWith(at);
        List<Long> earlier =
                numbers.stream().filter(n -> !scheduledHere.contains(n)).toList();
        at.scheduled().requireAll(earlier);
        add(
                wider,
                new Step(
                        () -> at.scheduled().requireAll(earlier),
                        () -> at.scheduled().cancel(numbers),
                        why -> {}));
    }

    /** Until the commit the message stays locked, and after a rollback it can be settled again (TXN-3). */
    void settle(
            Destination root,
            @Nullable EngineSession session,
            Snapshot locked,
            Settlement settlement,
            ServiceBusMessage content) {
        TransactionBinding wider = bindingWith(root).withPartition(Partitions.of(locked.sequenceNumber()));
        Runnable check = () -> {
            if (session != null) {
                session.requireHeld();
            }
            locked.requireLocked();
        };
        add(wider, new Step(check, () -> Lifecycle.settle(locked, settlement, content), why -> unsettle(locked, why)));
        locked.setSettledInTransaction(true);
    }

    /**
     * Notes a settlement that was refused for its lost lock. The message will come again, so committing the rest would
     * do its work twice, and a caller who does not wait for each operation would never know.
     */
    void failCommitWith(ServiceBusException lost) {
        lostLock = lost;
    }

    void setState(Destination root, EngineSession session, byte @Nullable [] state) {
        add(bindingWith(root), new Step(session::requireHeld, () -> session.storeState(state), why -> {}));
        hold(root, 0, Session.sizeOf(state), Session.sizeOf(state));
    }

    @Override
    public void abort(String why) {
        if (abortedBecause == null) {
            abortedBecause = why;
            close().forEach(step -> step.undo().accept(why));
        }
    }

    /** If one of its locks was lost, the commit fails and applies nothing (TXN-10). */
    private void apply() {
        try {
            requireOpen();
            if (lostLock != null) {
                throw lostLock;
            }
            steps.forEach(step -> step.check().run());
        } catch (RuntimeException e) {
            abort("its commit failed");
            throw e;
        } finally {
            finished = true;
        }
        close().forEach(step -> step.apply().run());
    }

    private void unsettle(Snapshot locked, String why) {
        locked.setSettledInTransaction(false);
        if (connection.abandonsOnRollback()) {
            Lifecycle.abandonAfterRollback(locked, why);
        }
    }

    private Step directSend(Destination to, ServiceBusMessage message, long number) {
        return new Step(
                () -> {
                    requireExisting(to);
                    to.requireNot(EntityStatus.SEND_DISABLED);
                },
                () -> namespace.router().accept(to, message, number),
                why -> context.events().emit(Kind.ROLLED_BACK, to, message, EventDetails.because(why)));
    }

    private Step viaSend(Entity via, Destination to, ServiceBusMessage message, long number) {
        return new Step(
                () -> requireExisting(via),
                // A number from an entity that has since been recreated would collide with the new one's.
                () -> namespace
                        .router()
                        .forwarder()
                        .sendVia(via, to.name(), message, to.isDeleted() ? Router.NO_NUMBER : number),
                why -> context.events().emit(Kind.ROLLED_BACK, to, message, EventDetails.because(why)));
    }

    private TransactionBinding bindingWith(Destination root) {
        requireOpen();
        TransactionBinding bound =
                crossEntity ? binding.with(connection.noteUse(root).root(), true) : binding;
        return bound.with(root, crossEntity);
    }

    private void add(TransactionBinding wider, Step step) {
        if (steps.isEmpty()) {
            namespace.transactions().add(this);
            connection.transactions().add(this);
            timeOut.fireBy(Nanos.after(context.now(), TIME_LIMIT));
        }
        binding = wider;
        steps.add(step);
    }

    private void hold(Destination root, int messages, long bytes, long weight) {
        root.usage().changeUncommitted(messages, bytes, weight);
        heldMessages += messages;
        heldBytes += bytes;
        heldWeight += weight;
    }

    /** Gives back what the transaction holds, and returns its steps. */
    private List<Step> close() {
        List<Step> taken = List.copyOf(steps);
        steps.clear();
        timeOut.cancel();
        namespace.transactions().remove(this);
        connection.transactions().remove(this);
        if (binding.root() != null) {
            hold(binding.root(), -heldMessages, -heldBytes, -heldWeight);
        }
        return taken;
    }

    private void requireOpen() {
        if (finished) {
            throw new IllegalStateException("The transaction is finished and cannot be used again. Begin a new one.");
        }
        if (abortedBecause != null) {
            throw ServiceBusException.notAllowed("The transaction was rolled back, because " + abortedBecause
                    + ". None of it took effect; do the work again in a new one.");
        }
    }

    private static void requireExisting(Entity entity) {
        if (entity.isDeleted()) {
            throw Names.deleted(entity.path());
        }
    }

    private record Step(Runnable check, Runnable apply, Consumer<String> undo) {}
}
