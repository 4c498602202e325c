package io.pocketbus.core.delivery;

import io.pocketbus.SessionCannotBeLockedException;
import io.pocketbus.SessionLockLostException;
import io.pocketbus.core.collect.Chain;
import io.pocketbus.core.journal.Effect;
import io.pocketbus.core.memory.Weights;
import io.pocketbus.core.runtime.Context;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The sessions of a queue or subscription, their locks, and the receivers that wait for the next available one. */
public final class Sessions {
    private static final int MOST_SESSIONS_IN_A_SMALL_TABLE = 1024;

    private final Context context;
    private final MessageStore store;
    private final WaitingLine waiting;
    private final Locks<SessionHold> locks;

    /** Free sessions with an available message, in the order in which they became so: none can starve (SES-8). */
    private final Chain<Session> ready = new Chain<>();

    private Map<String, Session> byKey = new HashMap<>();
    private boolean tableHasGrown;

    Sessions(MessageStore store) {
        this.context = store.context();
        this.store = store;
        waiting = new WaitingLine(store);
        locks = new Locks<>(context) {
            @Override
            void expire(SessionHold hold) {
                hold.markExpired(context.now(), store.options().lockDuration());
                end(hold, "it expired", lock -> Lifecycle.lockExpired(store, lock));
            }
        };
    }

    public boolean exists(String id) {
        return byKey.containsKey(Session.keyOf(id));
    }

    /** Returns every session that has messages, state or a holder, in no order. */
    public Collection<Session> all() {
        return byKey.values();
    }

    /** Locks a session by its id, even one without messages (SES-7), unless somebody holds it (SES-6). */
    public SessionHold accept(Receiver receiver, String id) {
        Session session = named(id);
        SessionHold other = session.hold();
        if (other != null) {
            throw new SessionCannotBeLockedException("The requested session '" + id + "' cannot be accepted. It may be"
                    + " locked by another receiver. In '" + store.path() + "' it is held until "
                    + context.instantAt(other.until()) + ". Close that receiver, or try later.");
        }
        return hold(session, receiver);
    }

    /**
     * Locks the next available session (SES-8), waiting until {@link #review} finds one.
     *
     * @param toResult wraps the lock, under the namespace's lock, in what the future is to give
     */
    public <R> CompletableFuture<R> acceptNext(Receiver receiver, Function<SessionHold, R> toResult) {
        if (!ready.isEmpty()) {
            return CompletableFuture.completedFuture(toResult.apply(holdNext(receiver)));
        }
        return new WaitingCall<R>(waiting, receiver) {
            private @Nullable SessionHold taken;

            @Override
            boolean canBeServed() {
                return !ready.isEmpty();
            }

            @Override
            R take() {
                taken = holdNext(receiver);
                return toResult.apply(taken);
            }

            @Override
            void takeBack(R result) {
                release(Objects.requireNonNull(taken), "nobody was waiting for it any more");
            }
        }.await();
    }

    /** Once a session's lock has ended, everything that its holder does fails (SES-13). */
    public void requireHeld(SessionHold hold) {
        if (!hold.isHeld()) {
            throw lost(hold);
        }
    }

    public void renew(SessionHold hold) {
        locks.renew(hold, store.lockNanos());
    }

    /** Frees the session, if it is still held, without counting a delivery of its unsettled messages (SES-15, LCK-8). */
    public void release(SessionHold hold, String why) {
        if (hold.isHeld()) {
            end(hold, why, lock -> Lifecycle.lockLost(store, lock, why));
        }
    }

    /** Frees one connection's sessions, or with null everybody's. */
    public void releaseAll(Receiver.@Nullable Owner connection, String why) {
        for (SessionHold hold : locks.heldBy(connection)) {
            release(hold, why);
        }
    }

    /** State outlasts the messages and the holder, and counts toward the entity's size (SES-17). */
    public void setState(Session session, byte @Nullable [] state) {
        setState(session, state, context.now());
        if (context.journal().isOn()) {
            context.journal().record(stateOf(session));
        }
    }

    /** Returns a session's state as storage keeps it. */
    public Effect stateOf(Session session) {
        return new Effect.SessionStateSet(
                store.entityPath(), session.id(), session.state(), context.instantAt(session.stateUpdatedAt()));
    }

    public void restore(Effect.SessionStateSet kept) {
        setState(named(kept.sessionId()), kept.state(), context.nanosAt(kept.updatedAt()));
    }

    private void setState(Session session, byte @Nullable [] state, long time) {
        long growth = Session.sizeOf(state) - Session.sizeOf(session.state());
        session.setState(state, time);
        store.usage().change(growth, growth);
    }

    /** Returns how many receivers hold a session or wait for one. */
    int consumerCount() {
        return locks.count() + waiting.size();
    }

    /** Returns the session with this id, which comes into being if need be. */
    Session named(String id) {
        String key = Session.keyOf(id);
        Session session = byKey.get(key);
        if (session == null) {
            session = new Session(id, key, new AvailableMessages(store, false));
            byKey.put(key, session);
            tableHasGrown |= byKey.size() > MOST_SESSIONS_IN_A_SMALL_TABLE;
            context.memory().add(Weights.SESSION);
        }
        return session;
    }

    /** After any change to a session: offers it if it can be accepted, and forgets it if it has nothing to remember. */
    void review(Session session) {
        boolean free = session.hold() == null;
        boolean acceptable = free && !session.available().isEmpty();
        if (acceptable && !ready.contains(session)) {
            ready.add(session);
            waiting.serveAtEndOfOperation();
        } else if (!acceptable && ready.contains(session)) {
            ready.remove(session);
        }
        if (free && session.state() == null && session.messages().isEmpty()) {
            forget(session);
        }
    }

    /** Forgets the holders and the state of sessions whose messages are gone. */
    void clear(String why) {
        releaseAll(null, why);
        locks.stopTimer();
        for (Session session : List.copyOf(byKey.values())) {
            setState(session, null);
            review(session);
        }
    }

    /** Fails one connection's waiting accepts and receives, or with null everybody's. */
    void failWaiting(Receiver.@Nullable Owner connection, RuntimeException failure) {
        waiting.fail(connection, failure);
        for (SessionHold hold : locks.heldBy(connection)) {
            hold.session().available().waiting().fail(connection, failure);
        }
    }

    private SessionHold holdNext(Receiver receiver) {
        return hold(Objects.requireNonNull(ready.first()), receiver);
    }

    private SessionHold hold(Session session, Receiver receiver) {
        SessionHold hold = new SessionHold(session, receiver);
        locks.start(hold, store.lockNanos());
        session.setHold(hold);
        review(session);
        return hold;
    }

    /** Ends a session's lock, fails its holder's waiting receives, and has {@code unlock} take back each unsettled message. */
    private void end(SessionHold hold, String why, Consumer<MessageLock> unlock) {
        hold.markEnded(why);
        locks.remove(hold);
        hold.receiver().failWaitingCalls(() -> lost(hold));
        if (!hold.unsettled().isEmpty()) {
            List<MessageLock> ending = hold.unsettled().toList();
            // An expired message takes the session's unlocked ones with it (TTL-9), so it goes last.
            ending.sort(Comparator.comparing(lock -> lock.stored().hasExpired(context.now())));
            ending.forEach(unlock);
        }
        hold.session().setHold(null);
        review(hold.session());
    }

    private void forget(Session session) {
        if (byKey.remove(session.key(), session)) {
            context.memory().add(-Weights.SESSION);
        }
        if (tableHasGrown && byKey.isEmpty()) {
            // A map never gives its table back.
            byKey = new HashMap<>();
            tableHasGrown = false;
        }
    }

    private SessionLockLostException lost(SessionHold hold) {
        return new SessionLockLostException("The session lock has expired on the MessageSession. Accept a new"
                + " MessageSession. The lock on session '" + hold.session().id() + "' of '" + store.path() + "' "
                + hold.describeEnd(context));
    }
}
