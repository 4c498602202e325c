package io.pocketbus.core.engine;

import io.pocketbus.SessionCannotBeLockedException;
import io.pocketbus.spi.ReceiverLink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The sessions of a queue or subscription, and the receivers that wait for the next available one. */
final class Sessions extends WaitingLine<ReceiverLink> {
    private static final int MOST_SESSIONS_IN_A_SMALL_TABLE = 1024;

    final Locks<SessionHold> locks;

    private Map<String, Session> byId = new HashMap<>();
    private boolean tableHasGrown;
    /** Free sessions with an available message, in the order they became so: none can starve (SES-8). */
    private final Chain<Session> ready = new Chain<>();

    Sessions(MessageStore store) {
        super(store);
        locks = new Locks<>(store);
    }

    void add(StoredMessage stored) {
        Session session = session(Objects.requireNonNull(stored.message.sessionId()));
        stored.session = session;
        session.messages.add(stored);
    }

    /** Locks a session by its id, even one without messages (SES-6, SES-7). */
    ReceiverLink accept(EngineReceiver receiver, String id) {
        // A session that exists is paid for, and accepting it may be the only way to free memory.
        if (!byId.containsKey(id)) {
            Admission.checkMemory(store.broker, Storage.SESSION_WEIGHT);
        }
        Session session = session(id);
        if (session.hold != null) {
            throw new SessionCannotBeLockedException("The session '" + id + "' of '" + store.path() + "' is held by"
                    + " another receiver until " + session.hold.lockedUntil() + ". Close that receiver, or try later.");
        }
        return hold(session, receiver);
    }

    @Override
    boolean hasOffer() {
        return !ready.isEmpty();
    }

    @Override
    ReceiverLink take(EngineReceiver receiver, int maxCount) {
        return hold(Objects.requireNonNull(ready.first()), receiver);
    }

    @Override
    void takeBack(EngineReceiver receiver, ReceiverLink taken) {
        Objects.requireNonNull(receiver.hold).lose("nobody was waiting for it any more");
    }

    /** Offers a session that can be accepted, and forgets one that has nothing to remember. */
    void review(Session session) {
        boolean acceptable = session.hold == null && session.lane.hasOffer();
        if (acceptable && !ready.contains(session)) {
            ready.add(session);
            offered();
        } else if (!acceptable && ready.contains(session)) {
            ready.remove(session);
        }
        if (session.hold == null && session.state == null && session.messages.isEmpty()) {
            forget(session);
        }
    }

    /** Adds the ids of the sessions with messages or state, or of those whose state changed after a time. */
    void list(@Nullable Long stateUpdatedAfter, List<String> ids) {
        Chore.start(store.root(), byId.values().iterator(), session -> {
            if (stateUpdatedAfter == null
                    ? session.state != null || !session.messages.isEmpty()
                    : session.state != null && session.stateUpdatedAt > stateUpdatedAfter) {
                ids.add(session.id);
            }
        });
    }

    /** Forgets the holders and the state of sessions whose messages are gone. */
    void clear(String why) {
        locks.lose(null, why);
        locks.silence();
        Chore.start(store.root(), List.copyOf(byId.values()).iterator(), session -> {
            session.setState(null);
            session.review();
        });
    }

    /** Returns this line and those of the held sessions. */
    List<WaitingLine<?>> lines() {
        List<WaitingLine<?>> lines = new ArrayList<>(List.of(this));
        for (SessionHold hold : locks.held.toList()) {
            lines.add(hold.session.lane);
        }
        return lines;
    }

    private ReceiverLink hold(Session session, EngineReceiver receiver) {
        SessionHold hold = new SessionHold(session, receiver, locks);
        session.hold = hold;
        receiver.hold = hold;
        review(session);
        return receiver;
    }

    private Session session(String id) {
        Session session = byId.get(id);
        if (session == null) {
            session = new Session(this, id);
            byId.put(id, session);
            tableHasGrown |= byId.size() > MOST_SESSIONS_IN_A_SMALL_TABLE;
            store.broker.memory.add(Storage.SESSION_WEIGHT);
        }
        return session;
    }

    private void forget(Session session) {
        if (byId.remove(session.id, session)) {
            store.broker.memory.add(-Storage.SESSION_WEIGHT);
        }
        if (tableHasGrown && byId.isEmpty()) {
            // A map never gives its table back.
            byId = new HashMap<>();
            tableHasGrown = false;
        }
    }
}
