package io.pocketbus.core.engine;

import io.pocketbus.ClosedException;
import io.pocketbus.MessageLockLostException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.SessionLock;
import io.pocketbus.spi.Settlement;
import io.pocketbus.spi.Transaction;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where a message leaves the engine. It checks who may do what; {@link Lifecycle} makes the moves. */
final class EngineReceiver implements ReceiverLink {
    final EngineConnection connection;
    final boolean deletesOnReceipt;

    /** The queue or topic that this receiver's operations concern. */
    final String scope;
    /** Set once, before a session's link is handed out. */
    @Nullable
    SessionHold hold;

    final Chain<WaitingLine.Call> waiting = new Chain<>();
    boolean closed;

    private final Broker broker;
    private final EntityPath path;
    private @Nullable MessageStore resolved;

    EngineReceiver(EngineConnection connection, EntityPath path, ServiceBusReceiveMode mode) {
        this.connection = connection;
        this.broker = connection.broker;
        this.path = path;
        scope = path.name();
        deletesOnReceipt = mode == ServiceBusReceiveMode.RECEIVE_AND_DELETE;
    }

    /** SES-4 */
    static Sessions sessionsOf(MessageStore store) {
        if (store.sessions == null) {
            throw ServiceBusException.notAllowed("'" + store.path() + "' does not have sessions. Receive without a"
                    + " session, or create the entity with requiresSession(true).");
        }
        return store.sessions;
    }

    boolean belongsTo(@Nullable EngineConnection connectionOrAny) {
        return connectionOrAny == null || connectionOrAny.equals(connection);
    }

    CompletableFuture<ReceiverLink> acceptSession(@Nullable String sessionId) {
        MessageStore store = enterToReceive();
        try {
            Sessions sessions = sessionsOf(store);
            return sessionId == null
                    ? sessions.request(this, 1)
                    : CompletableFuture.completedFuture(sessions.accept(this, sessionId));
        } finally {
            broker.exit(scope);
        }
    }

    @Override
    public CompletableFuture<Void> attach() {
        broker.run(scope, () -> lane(readable()));
        return EngineConnection.DONE;
    }

    @Override
    public CompletableFuture<List<Delivery>> receive(int maxCount) {
        return request(maxCount, true);
    }

    @Override
    public CompletableFuture<List<Delivery>> poll(int maxCount) {
        return request(maxCount, false);
    }

    @Override
    public void release(List<Delivery> deliveries) {
        broker.runIfOpen(scope, () -> Lifecycle.release(deliveries));
    }

    @Override
    public CompletableFuture<List<Delivery>> peek(long fromSequenceNumber, int maxCount) {
        return CompletableFuture.completedFuture(broker.call(
                scope,
                () -> ByNumber.peek(readable(), hold == null ? null : hold.session, fromSequenceNumber, maxCount)));
    }

    @Override
    public CompletableFuture<List<Delivery>> receiveDeferred(List<Long> sequenceNumbers) {
        return CompletableFuture.completedFuture(
                broker.call(scope, () -> ByNumber.receiveDeferred(lane(readable()).store, this, sequenceNumbers)));
    }

    @Override
    public CompletableFuture<Void> settle(Delivery delivery, Settlement settlement, @Nullable Transaction transaction) {
        String reach = EngineTransaction.scope(transaction, scope);
        broker.enter(reach);
        try {
            MessageLock lock = heldLock(delivery);
            if (lock.settledIn != null) {
                throw ServiceBusException.notAllowed("The message has already been settled in a transaction that is"
                        + " still open. Commit it, or roll it back and settle the message again.");
            }
            ServiceBusMessage content = Lifecycle.checkSettlement(lock, settlement);
            if (transaction == null) {
                Lifecycle.settle(lock, settlement, content);
            } else {
                connection.own(transaction).settle(lock, settlement, content);
            }
            return EngineConnection.DONE;
        } finally {
            broker.exit(reach);
        }
    }

    @Override
    public CompletableFuture<Instant> renewLock(Delivery delivery) {
        if (hold != null) {
            throw new IllegalStateException(
                    "A session's messages have no locks of their own. Call session().renewLock() instead."); // SES-12
        }
        return CompletableFuture.completedFuture(broker.call(scope, () -> {
            MessageLock lock = heldLock(delivery);
            lock.store.locks.renew(lock);
            broker.events.emit(Kind.LOCK_RENEWED, lock.store, lock.stored);
            return broker.timeline.instantAt(lock.until);
        }));
    }

    @Override
    public Delivery findLocked(UUID lockToken) {
        return broker.call(scope, () -> ByNumber.findLocked(resolve(), lockToken));
    }

    @Override
    public @Nullable SessionLock session() {
        return hold;
    }

    @Override
    public void close() {
        if (!broker.enterIfOpen(scope)) {
            return;
        }
        try {
            closed = true;
            failWaiting(this::closedException);
            if (hold != null) {
                hold.lose("its receiver was closed");
            }
        } finally {
            broker.exit(scope);
        }
    }

    /** Ends this receiver's waiting calls, each with a failure of its own. */
    void failWaiting(Supplier<RuntimeException> failure) {
        for (WaitingLine.Call call = waiting.first(); call != null; call = waiting.first()) {
            call.fail(failure.get());
        }
    }

    /** Returns the store, if this link is open and still holds its session. An entity that was recreated is found. */
    MessageStore resolve() {
        if (closed) {
            throw closedException();
        }
        if (resolved == null || resolved.mailbox.entity.deleted) {
            resolved = broker.entities.store(path);
            connection.noteUse(resolved.mailbox.entity);
        }
        if (hold != null) {
            hold.requireHeld();
        }
        return resolved;
    }

    private CompletableFuture<List<Delivery>> request(int maxCount, boolean waits) {
        MessageStore store = enterToReceive();
        try {
            Lane lane = lane(store);
            return waits || lane.hasOffer()
                    ? lane.request(this, maxCount)
                    : CompletableFuture.completedFuture(List.of());
        } finally {
            broker.exit(scope);
        }
    }

    private MessageStore readable() {
        MessageStore store = resolve();
        store.requireReadable();
        store.mailbox.entity.accessed();
        return store;
    }

    /** Enters the broker with nothing expired left in the store (TTL-4). Exiting finishes a long expiry. */
    private MessageStore enterToReceive() {
        while (true) {
            broker.enter(scope);
            boolean ready = false;
            try {
                MessageStore store = readable();
                if (store.expiry != null && store.expiry.apply()) {
                    // Dead letters can be forwarded back to this very store.
                    broker.agenda.ringDue(scope);
                }
                ready = !broker.slice.isSpent();
                if (ready) {
                    return store;
                }
            } finally {
                if (!ready) {
                    broker.exit(scope);
                }
            }
        }
    }

    /** SES-4 */
    private Lane lane(MessageStore store) {
        if (hold != null) {
            return hold.session.lane;
        }
        if (store.sessions != null) {
            throw ServiceBusException.notAllowed("'" + store.path() + "' requires sessions, so a plain receiver can"
                    + " only peek at it. Open the receiver with sessionId(id) or nextAvailableSession().");
        }
        return store.lane;
    }

    private MessageLock heldLock(Delivery delivery) {
        MessageStore store = resolve();
        MessageLock lock = delivery instanceof Snapshot snapshot ? snapshot.lock : null;
        if (lock == null) {
            throw new IllegalStateException("The message was not received under a lock. Use PEEK_LOCK to settle it.");
        }
        lock.requireHeld();
        if (!lock.store.equals(store) || (store.sessions != null && !lock.receiver.equals(this))) {
            throw new MessageLockLostException("This receiver of '" + store.path() + "' has no lock on a message from"
                    + " another entity or session. Settle the message with the receiver that received it.");
        }
        return lock;
    }

    private IllegalStateException closedException() {
        return new ClosedException("The receiver of '" + path + "' is closed. Get a new one from the client.");
    }
}
