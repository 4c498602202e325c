package io.pocketbus.core.engine;

import io.pocketbus.ClosedException;
import io.pocketbus.MessageLockLostException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.SessionLockLostException;
import io.pocketbus.core.delivery.Browsing;
import io.pocketbus.core.delivery.Choice;
import io.pocketbus.core.delivery.Lifecycle;
import io.pocketbus.core.delivery.MessageStore;
import io.pocketbus.core.delivery.Receiver;
import io.pocketbus.core.delivery.Receiving;
import io.pocketbus.core.delivery.Session;
import io.pocketbus.core.delivery.SessionHold;
import io.pocketbus.core.delivery.Sessions;
import io.pocketbus.core.delivery.Snapshot;
import io.pocketbus.core.entity.Entity;
import io.pocketbus.core.hooks.Call;
import io.pocketbus.core.memory.Weights;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.SessionLock;
import io.pocketbus.spi.Settlement;
import io.pocketbus.spi.Transaction;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where a message leaves the engine. It checks who may do what; {@link Receiving} chooses the messages, and {@link
 * Lifecycle} moves them.
 */
final class EngineReceiver implements ReceiverLink {
    private final EngineConnection connection;
    private final Namespace namespace;
    private final Operations operations;
    private final EntityPath path;
    private final Receiver receiver;
    private final @Nullable Choice choice;
    private @Nullable Entity entity;
    private @Nullable MessageStore store;

    /** Where it counts as a consumer, once it has asked for messages. */
    private @Nullable MessageStore consumed;

    /** Set once, before a session's link is handed out. */
    private @Nullable EngineSession session;

    EngineReceiver(EngineConnection connection, EntityPath path, ServiceBusReceiveMode mode, @Nullable Choice choice) {
        this.choice = choice;
        this.connection = connection;
        this.path = path;
        namespace = connection.namespace();
        operations = namespace.operations();
        receiver = new Receiver(connection, mode);
    }

    /** Only an entity that requires sessions has any (SES-4). */
    static Sessions sessionsOf(MessageStore store) {
        Sessions sessions = store.sessions();
        if (sessions == null) {
            throw ServiceBusException.notAllowed(
                    "A sessionful message receiver cannot be created on an entity that does not"
                            + " require sessions. '" + store.path()
                            + "' does not have sessions. Receive without a session, or create the"
                            + " entity so that it requires them.");
        }
        return sessions;
    }

    /** Locks the named session, or with null the next available one, and gives this link as its holder. */
    CompletableFuture<ReceiverLink> acceptSession(@Nullable String sessionId) {
        operations.enter();
        try {
            Sessions sessions = sessionsOf(withNothingExpired());
            if (sessionId == null) {
                return sessions.acceptNext(
                        receiver, hold -> holding(sessions, hold, hold.session().id()));
            }
            // A session that exists is paid for, and accepting it may be the only way to free memory.
            namespace.context().requireMemory(sessions.exists(sessionId) ? 0 : Weights.SESSION);
            return CompletableFuture.completedFuture(
                    holding(sessions, sessions.accept(receiver, sessionId), sessionId));
        } finally {
            operations.exit();
        }
    }

    @Override
    public CompletableFuture<Void> attach() {
        return connection.hooks().observed("a receiver", path, () -> {
            operations.run(() -> sessionToRead(readable()));
            return Operations.DONE;
        });
    }

    @Override
    public CompletableFuture<List<Delivery>> receive(int maxCount) {
        return hooked(receiving(), null, () -> receive(maxCount, true));
    }

    @Override
    public CompletableFuture<List<Delivery>> poll(int maxCount) {
        return hooked(receiving(), null, () -> receive(maxCount, false));
    }

    @Override
    public void release(List<Delivery> deliveries) {
        operations.runIfOpen(() -> Receiving.release(deliveries));
    }

    @Override
    public CompletableFuture<List<Delivery>> peek(long fromSequenceNumber, int maxCount) {
        return answer(Call.Kind.PEEK, () -> {
            if (!receiver.isClosed() && session == null && Peeking.canPeekTopic(namespace, path)) {
                return Peeking.topic(namespace.entities().topic(path.name()), fromSequenceNumber, maxCount);
            }
            return Peeking.store(readable(), session == null ? null : session.session(), fromSequenceNumber, maxCount);
        });
    }

    @Override
    public CompletableFuture<List<Delivery>> receiveDeferred(List<Long> sequenceNumbers) {
        return answer(Call.Kind.RECEIVE, () -> {
            MessageStore from = readable();
            return Receiving.receiveDeferred(from, sessionToRead(from), receiver, sequenceNumbers);
        });
    }

    /** A call deletes no more than the tier allows, and a partitioned entity refuses it (RCV-8). */
    @Override
    public CompletableFuture<Integer> deleteMessages(int maxCount, Instant enqueuedBefore) {
        Context context = namespace.context();
        Instant latest = connection.hooks().remoteClients().toNamespaceClock(enqueuedBefore);
        return answer(Call.Kind.RECEIVE, () -> {
            MessageStore from = withNothingExpired();
            if (from.subQueues().partitions().count() > 1) {
                throw ServiceBusException.notAllowed(
                        "'" + from.path() + "' is partitioned, so its messages cannot be deleted in"
                                + " batches. Receive and delete them instead.");
            }
            int count = Math.min(maxCount, context.tier().maxDeleteCount());
            return Receiving.delete(from, sessionToRead(from), count, context.nanosAt(latest));
        });
    }

    @Override
    public CompletableFuture<Void> settle(Delivery delivery, Settlement settlement, @Nullable Transaction transaction) {
        return hooked(Call.Kind.of(settlement), transaction, () -> settleNow(delivery, settlement, transaction));
    }

    /** A session's messages have no locks of their own to renew (SES-12). */
    @Override
    public CompletableFuture<Instant> renewLock(Delivery delivery) {
        if (session != null) {
            throw new IllegalStateException(
                    "A session's messages have no locks of their own. Renew the session's lock instead.");
        }
        return hooked(Call.Kind.RENEW_LOCK, null, () -> {
            long until = operations.call(() -> locked(delivery).renewLock());
            return CompletableFuture.completedFuture(namespace.context().instantAt(until));
        });
    }

    @Override
    public Delivery findLocked(UUID lockToken) {
        return operations.call(() -> Receiving.findLocked(resolve(), lockToken));
    }

    @Override
    public @Nullable SessionLock session() {
        return session;
    }

    @Override
    public void close() {
        if (!operations.enterIfOpen()) {
            return;
        }
        try {
            receiver.close(this::closedException);
            if (choice != null) {
                choice.close();
            }
            consume(null);
            if (session != null) {
                session.release("its receiver was closed");
            }
        } finally {
            operations.exit();
        }
    }

    /** Returns the sub-queue, if this link is open and still holds its session. An entity that was recreated is found. */
    MessageStore resolve() {
        if (receiver.isClosed()) {
            throw closedException();
        }
        if (store == null || entity == null || entity.isDeleted()) {
            Entity owner = namespace.entities().entity(path);
            MessageStore found = namespace.entities().store(owner, path);
            connection.noteReceiver(owner, found);
            store = found;
            entity = owner;
        }
        if (session != null) {
            session.requireHeld();
        }
        return store;
    }

    /** Makes a call of this link by way of the hooks, where a fault may strike it. */
    <T extends @Nullable Object> CompletableFuture<T> hooked(
            Call.Kind kind, @Nullable Transaction transaction, Supplier<CompletableFuture<T>> call) {
        return connection.hooks().call(kind, connection, path, transaction, call);
    }

    private <T> CompletableFuture<T> answer(Call.Kind kind, Supplier<T> operation) {
        return hooked(kind, null, () -> operations.answer(operation));
    }

    /** Returns what a receive is to a fault: a browser's only peeks. */
    private Call.Kind receiving() {
        return choice instanceof Browsing ? Call.Kind.PEEK : Call.Kind.RECEIVE;
    }

    private ReceiverLink holding(Sessions sessions, SessionHold hold, String id) {
        session = new EngineSession(
                connection, this, Objects.requireNonNull(entity).root(), sessions, hold, id);
        return this;
    }

    private CompletableFuture<List<Delivery>> receive(int maxCount, boolean waits) {
        operations.enter();
        try {
            MessageStore from = withNothingExpired();
            Session held = sessionToRead(from);
            if (!from.equals(consumed) && !(choice instanceof Browsing)) {
                consume(from);
            }
            CompletableFuture<List<Delivery>> result = choice == null
                    ? Receiving.receive(from, held, receiver, maxCount, waits)
                    : choice.receive(from, receiver, maxCount, waits);
            // A receive that has only locked messages which are already on disk has nothing to wait for.
            // A browser locks none, so nothing has checked that for it.
            return result.isDone()
                            && !(choice instanceof Browsing)
                            && !namespace.context().journal().isAwaited()
                    ? result
                    : operations.whenDurable(result);
        } finally {
            operations.exit();
        }
    }

    private CompletableFuture<Void> settleNow(
            Delivery delivery, Settlement settlement, @Nullable Transaction transaction) {
        operations.enter();
        try {
            Snapshot locked = locked(delivery);
            ServiceBusMessage content = locked.contentAfter(settlement);
            if (transaction == null) {
                Lifecycle.settle(locked, settlement, content);
            } else {
                connection
                        .own(transaction)
                        .settle(Objects.requireNonNull(entity).root(), session, locked, settlement, content);
            }
        } catch (MessageLockLostException | SessionLockLostException lost) {
            if (transaction != null) {
                connection.own(transaction).failCommitWith(lost);
            }
            throw lost;
        } finally {
            operations.exit();
        }
        return operations.acknowledge(transaction);
    }

    private void consume(@Nullable MessageStore from) {
        if (consumed != null) {
            consumed.addConsumers(-1);
        }
        consumed = from;
        if (from != null) {
            from.addConsumers(1);
        }
    }

    private MessageStore readable() {
        MessageStore from = resolve();
        from.requireReadable();
        from.subQueues().owner().accessed();
        return from;
    }

    /** An expired message is never delivered (TTL-4), and it is a receive that removes it (TTL-5). */
    private MessageStore withNothingExpired() {
        MessageStore from = readable();
        if (from.applyExpiry()) {
            // Dead letters can be forwarded back to this very sub-queue.
            namespace.context().timers().fireDue();
        }
        return from;
    }

    /** Returns the session that this link holds, without which it cannot receive where sessions are required (SES-4). */
    private @Nullable Session sessionToRead(MessageStore from) {
        if (session == null && from.sessions() != null) {
            throw ServiceBusException.notAllowed("It is not possible for an entity that requires sessions to create a"
                    + " non-sessionful message receiver. '" + from.path()
                    + "' requires sessions, so a plain receiver can only"
                    + " peek at it. Accept a session by its id, or the next available one.");
        }
        return session == null ? null : session.session();
    }

    private Snapshot locked(Delivery delivery) {
        MessageStore from = resolve();
        if (!(delivery instanceof Snapshot snapshot)) {
            throw new IllegalStateException(
                    "The message was not received from this namespace, so it cannot be settled here.");
        }
        snapshot.requireSettleableBy(receiver, from);
        return snapshot;
    }

    private ClosedException closedException() {
        return new ClosedException("The receiver of '" + path + "' is closed. Get a new one from the client.");
    }
}
