package io.pocketbus.core.engine;

import io.pocketbus.MessageSizeExceededException;
import io.pocketbus.SessionLockLostException;
import io.pocketbus.spi.SessionLock;
import io.pocketbus.spi.Transaction;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One receiver's lock on a session, which stands in for the locks on its messages (SES-5, SES-11). */
final class SessionHold extends Alarm implements SessionLock {
    final Session session;
    final EngineReceiver receiver;

    private final MessageStore store;
    private final Chain<MessageLock> unsettled = new Chain<>();
    private volatile long until;
    private @Nullable String endedBecause;

    SessionHold(Session session, EngineReceiver receiver) {
        super(session.lane.store.broker);
        this.session = session;
        this.receiver = receiver;
        store = session.lane.store;
        restart();
    }

    MessageLock lock(StoredMessage stored) {
        return new MessageLock(store, stored, receiver, unsettled);
    }

    int unsettledCount() {
        return unsettled.size();
    }

    /** SES-13 */
    void requireHeld() {
        if (endedBecause != null) {
            throw lost();
        }
    }

    /** Frees the session without counting a delivery (SES-15, LCK-8). */
    void lose(String why) {
        if (endedBecause == null) {
            end(why, lock -> Lifecycle.loseLock(lock, why));
        }
    }

    /** SES-14 */
    @Override
    void ring() {
        if (until > broker.now) {
            ringBy(until);
            return;
        }
        end(
                "it expired at " + lockedUntil() + "; the lock duration is " + store.mailbox.options.lockDuration()
                        + ", and only renewLock() restarts it",
                Lifecycle::expireLock);
    }

    @Override
    public String sessionId() {
        return session.id;
    }

    @Override
    public Instant lockedUntil() {
        return broker.timeline.instantAt(until);
    }

    @Override
    public CompletableFuture<Instant> renew() {
        return CompletableFuture.completedFuture(broker.call(() -> {
            receiver.resolve();
            restart();
            return lockedUntil();
        }));
    }

    @Override
    public CompletableFuture<byte @Nullable []> getState() {
        byte[] state;
        broker.enter();
        try {
            receiver.resolve();
            state = session.state;
        } finally {
            broker.exit();
        }
        return CompletableFuture.<byte @Nullable []>completedFuture(state == null ? null : state.clone());
    }

    @Override
    public CompletableFuture<Void> setState(byte @Nullable [] state, @Nullable Transaction transaction) {
        checkSize(state);
        byte[] copy = state == null ? null : state.clone();
        broker.run(() -> {
            receiver.resolve();
            // Until the commit, the old state is still there too.
            long growth = Session.sizeOf(copy) - (transaction == null ? Session.sizeOf(session.state) : 0);
            if (growth > 0) {
                Admission.checkQuota(store.mailbox.entity.root(), growth);
                Admission.checkMemory(broker, growth);
            }
            if (transaction == null) {
                session.setState(copy);
            } else {
                receiver.connection.own(transaction).setState(this, copy);
            }
        });
        return EngineConnection.DONE;
    }

    /** SES-18 */
    private void checkSize(byte @Nullable [] state) {
        int limit = broker.limits.largestMessageBytes();
        if (Session.sizeOf(state) > limit) {
            throw new MessageSizeExceededException("A session's state takes at most " + limit + " bytes on the "
                    + broker.limits.label() + " tier (100 MB on Premium), but this has " + Session.sizeOf(state)
                    + ". Store a reference to it instead.");
        }
    }

    private void restart() {
        until = broker.now + store.mailbox.lockNanos;
        ringBy(until);
    }

    private void end(String why, Consumer<MessageLock> unlock) {
        endedBecause = why;
        silence();
        receiver.failWaiting(this::lost);
        if (!unsettled.isEmpty()) {
            List<MessageLock> locks = unsettled.toList();
            // An expired message takes the session's unlocked ones with it, so it goes last (TTL-9).
            locks.sort((a, b) -> Boolean.compare(a.stored.hasExpired(broker.now), b.stored.hasExpired(broker.now)));
            locks.forEach(unlock);
        }
        session.hold = null;
        session.review();
    }

    private SessionLockLostException lost() {
        return new SessionLockLostException("The lock on session '" + session.id + "' of '" + store.path()
                + "' is gone, because " + endedBecause + ". Close this receiver and accept the session again.");
    }
}
