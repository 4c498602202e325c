package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.core.time.Nanos;
import io.pocketbus.spi.Settlement;
import io.pocketbus.spi.Transaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Operations that are checked as they come and take effect at the commit (TXN-1). Room is reserved meanwhile, so the
 * commit has only to check that the entities and locks are still there, and that a topic's copies fit.
 * The alarm is the time-out (TXN-4).
 */
final class EngineTransaction extends Alarm implements Transaction {
    private static final Duration TIME_LIMIT = Duration.ofMinutes(2);
    private static final int MAX_MESSAGES = 100;

    final EngineConnection connection;

    private final boolean crossEntity;
    private final List<Step> steps = new ArrayList<>();
    private final List<Long> scheduledHere = new ArrayList<>();
    private final Map<Topic, List<ServiceBusMessage>> toFanOut = new HashMap<>();
    private TransactionScope scope = TransactionScope.EMPTY;

    /** The scope of the commit, which is read before entering the broker. */
    private volatile String reach = Broker.EVERY_ENTITY;

    private int messagesSent;
    private long reservedBytes;
    private long reservedWeight;
    private boolean finished;
    private @Nullable String abortedBecause;

    EngineTransaction(EngineConnection connection, boolean crossEntity) {
        super(connection.broker);
        this.connection = connection;
        this.crossEntity = crossEntity;
    }

    /** Returns the scope of an operation on the named entity, in a transaction or not. */
    static String scope(@Nullable Transaction transaction, String name) {
        return transaction instanceof EngineTransaction ours && ours.crossEntity ? Broker.EVERY_ENTITY : name;
    }

    void send(Destination to, List<ServiceBusMessage> messages, @Nullable List<Long> toldNumbers) {
        Entity first = crossEntity ? connection.noteUse(to) : to;
        boolean local = first.root().equals(to);
        // A topic has no transfer dead-letter queue, so a send through one has to be sure of its destination.
        Mailbox via = local || first instanceof Topic ? null : first.mailboxes().get(0);
        TransactionScope wider = scopeWith(first.root());
        wider = local ? wider.withSends(to, messages) : wider;
        if (messagesSent + messages.size() > MAX_MESSAGES) {
            throw new ServiceBusQuotaExceededException("A transaction can send at most " + MAX_MESSAGES
                    + " messages. Commit it, and send the rest in another."); // TXN-5
        }
        long bytes = Admission.checkContent(to, messages);
        if (via == null) {
            Admission.checkSend(to, messages);
        } else {
            Admission.checkQuota(first.root(), bytes);
            Admission.checkMemory(to, messages);
        }
        messagesSent += messages.size();
        if (via == null && to instanceof Topic topic) {
            toFanOut.computeIfAbsent(topic, key -> new ArrayList<>()).addAll(messages);
        }
        reserve(first.root(), bytes, Admission.weight(to, messages));
        for (ServiceBusMessage message : messages) {
            long number = to.numberInAdvance(message, toldNumbers);
            if (local && toldNumbers != null) {
                scheduledHere.add(number);
            }
            add(wider, via == null ? directSend(to, message, number) : viaSend(via, to, message, number));
        }
    }

    void cancelScheduled(Destination at, List<Long> numbers) {
        TransactionScope wider = scopeWith(at);
        List<Long> earlier =
                numbers.stream().filter(n -> !scheduledHere.contains(n)).toList();
        at.scheduled.requireAll(earlier);
        add(wider, new Step(() -> at.scheduled.requireAll(earlier), () -> at.scheduled.cancel(numbers), why -> {}));
    }

    /** Until the commit the message stays locked, and after a rollback it can be settled again (TXN-3). */
    void settle(MessageLock lock, Settlement settlement, ServiceBusMessage content) {
        TransactionScope wider = scopeWith(lock.store.root()).withPartition(Partitions.of(lock.stored.sequenceNumber));
        Runnable check = () -> {
            if (lock.receiver.hold != null) {
                lock.receiver.hold.requireHeld();
            }
            lock.requireHeld();
        };
        add(wider, new Step(check, () -> Lifecycle.settle(lock, settlement, content), why -> lock.settledIn = null));
        lock.settledIn = this;
    }

    void setState(SessionHold hold, byte @Nullable [] state) {
        Destination root = hold.store.root();
        add(scopeWith(root), new Step(hold::requireHeld, () -> hold.session.setState(state), why -> {}));
        reserve(root, Session.sizeOf(state), Session.sizeOf(state));
    }

    /** TXN-10 */
    @Override
    public CompletableFuture<Void> commit() {
        broker.run(reach, () -> {
            try {
                requireOpen();
                checkMemoryForCopies();
                steps.forEach(step -> step.check().run());
            } catch (RuntimeException e) {
                abort("its commit failed");
                finished = true;
                throw e;
            }
            finished = true;
            close().forEach(step -> step.apply().run());
        });
        return EngineConnection.DONE;
    }

    @Override
    public CompletableFuture<Void> rollback() {
        broker.runIfOpen(reach, () -> {
            abort("it was rolled back");
            finished = true;
        });
        return EngineConnection.DONE;
    }

    @Override
    Destination root() {
        return Objects.requireNonNull(scope.root());
    }

    @Override
    void ring() {
        abort("it timed out " + TIME_LIMIT.toMinutes() + " minutes after its first operation");
    }

    /** Undoes the work. If that is not the caller's wish, the next operation or the commit says why. */
    void abort(String why) {
        if (abortedBecause == null) {
            abortedBecause = why;
            close().forEach(step -> step.undo().accept(why));
        }
    }

    /** The rules of the commit decide the copies, so no room can be reserved for them. */
    private void checkMemoryForCopies() {
        long weight = 0;
        for (Map.Entry<Topic, List<ServiceBusMessage>> sends : toFanOut.entrySet()) {
            for (ServiceBusMessage message : sends.getValue()) {
                weight += FanOut.weighCopies(sends.getKey(), message);
            }
        }
        if (weight > 0) {
            Admission.checkMemory(broker, weight);
        }
    }

    private Step directSend(Destination to, ServiceBusMessage message, long number) {
        return new Step(
                () -> requireSendable(to),
                () -> to.accept(message, Journey.DIRECT, number),
                why -> broker.events.emit(Kind.ROLLED_BACK, to, message, why));
    }

    private Step viaSend(Mailbox via, Destination to, ServiceBusMessage message, long number) {
        return new Step(
                () -> requireExisting(via.entity),
                // A number from an entity that has since been recreated would collide with the new one's.
                () -> broker.forwarder.sendVia(via, to.name, message, to.deleted ? Destination.NO_NUMBER : number),
                why -> broker.events.emit(Kind.ROLLED_BACK, to, message, why));
    }

    private TransactionScope scopeWith(Destination root) {
        requireOpen();
        TransactionScope bound =
                crossEntity ? scope.with(connection.noteUse(root).root(), true) : scope;
        return bound.with(root, crossEntity);
    }

    private void add(TransactionScope wider, Step step) {
        if (steps.isEmpty()) {
            broker.transactions.add(this);
            ringBy(Nanos.after(broker.now, TIME_LIMIT));
        }
        scope = wider;
        reach = scope(this, root().name);
        steps.add(step);
    }

    private void reserve(Destination root, long bytes, long weight) {
        root.storage.reserve(bytes, weight);
        reservedBytes += bytes;
        reservedWeight += weight;
    }

    /** Gives back what the transaction holds, and returns its steps. */
    private List<Step> close() {
        List<Step> taken = List.copyOf(steps);
        steps.clear();
        toFanOut.clear();
        silence();
        broker.transactions.remove(this);
        if (scope.root() != null) {
            reserve(scope.root(), -reservedBytes, -reservedWeight);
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

    private static void requireSendable(Destination to) {
        requireExisting(to);
        to.requireNot(EntityStatus.SEND_DISABLED);
    }

    private static void requireExisting(Entity entity) {
        if (entity.deleted) {
            throw Names.deleted(entity.path());
        }
    }

    private record Step(Runnable check, Runnable apply, Consumer<String> undo) {}
}
