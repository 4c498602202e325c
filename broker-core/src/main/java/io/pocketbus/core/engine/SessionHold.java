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
final class SessionHold extends Lock<SessionHold> implements SessionLock {
    final Session session;
    private final Broker broker;
    private final Locks<SessionHold> locks;
    private final Chain<MessageLock> unsettled = new Chain<>();

    /** The end of the lock, for a client that reads it without entering the broker. */
    private volatile long shownUntil;

    private @Nullable String endedBecause;

    SessionHold(Session session, EngineReceiver receiver, Locks<SessionHold> locks) {
        super(session.lane.store, receiver);
        this.session = session;
        this.locks = locks;
        broker = store.broker;
        locks.start(this);
        shownUntil = until;
    }

    MessageLock lock(StoredMessage stored) {
        MessageLock lock = new MessageLock(store, stored, receiver, unsettled);
        unsettled.add(lock);
        return lock;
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
    @Override
    void lose(String why) {
        if (endedBecause == null) {
            end(why, lock -> lock.lose(why));
        }
    }

    /** SES-14 */
    @Override
    void expire() {
        end(
                "it expired at " + lockedUntil() + "; the lock duration is " + store.mailbox.options.lockDuration()
                        + ", and only renewLock() restarts it",
                MessageLock::expire);
    }

    @Override
    public String sessionId() {
        return session.id;
    }

    @Override
    public Instant lockedUntil() {
        return broker.timeline.instantAt(shownUntil);
    }

    @Override
    public CompletableFuture<Instant> renew() {
        return CompletableFuture.completedFuture(broker.call(receiver.scope, () -> {
            receiver.resolve();
            locks.renew(this);
            shownUntil = until;
            return lockedUntil();
        }));
    }

    @Override
    public CompletableFuture<byte @Nullable []> getState() {
        byte[] state;
        broker.enter(receiver.scope);
        try {
            receiver.resolve();
            state = session.state;
        } finally {
            broker.exit(receiver.scope);
        }
        return CompletableFuture.<byte @Nullable []>completedFuture(state == null ? null : state.clone());
    }

    @Override
    public CompletableFuture<Void> setState(byte @Nullable [] state, @Nullable Transaction transaction) {
        checkSize(state);
        byte[] copy = state == null ? null : state.clone();
        broker.run(EngineTransaction.scope(transaction, receiver.scope), () -> {
            receiver.resolve();
            // Until the commit, the old state is still there too.
            long growth = Session.sizeOf(copy) - (transaction == null ? Session.sizeOf(session.state) : 0);
            if (growth > 0) {
                Admission.checkQuota(store.root(), growth);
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

    private void end(String why, Consumer<MessageLock> unlock) {
        endedBecause = why;
        locks.held.remove(this);
        receiver.failWaiting(this::lost);
        if (!unsettled.isEmpty()) {
            List<MessageLock> ending = unsettled.toList();
            // An expired message takes the session's unlocked ones with it, so it goes last (TTL-9).
            ending.sort((a, b) -> Boolean.compare(a.stored.hasExpired(broker.now), b.stored.hasExpired(broker.now)));
            ending.forEach(unlock);
        }
        session.hold = null;
        session.review();
    }

    private SessionLockLostException lost() {
        return new SessionLockLostException("The lock on session '" + session.id + "' of '" + store.path()
                + "' is gone, because " + endedBecause + ". Close this receiver and accept the session again.");
    }
}
