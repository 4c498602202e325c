package io.pocketbus.core.engine;

import org.jspecify.annotations.Nullable;

/** The messages that share a session id, with their state and their holder (SES-5). */
final class Session extends Chain.Link<Session> {
    final String id;
    final Lane lane;
    final MessageSet messages = new MessageSet();

    @Nullable
    SessionHold hold;

    byte @Nullable [] state;
    long stateUpdatedAt;

    private final Sessions sessions;

    Session(Sessions sessions, String id) {
        this.sessions = sessions;
        this.id = id;
        lane = new Lane(sessions.store);
    }

    void remove(StoredMessage stored) {
        messages.remove(stored);
        stored.session = null;
        review();
    }

    boolean hasUnlockedMessages() {
        return messages.size() > (hold == null ? 0 : hold.unsettledCount());
    }

    /** State counts toward the entity's quota (SES-17). */
    void setState(byte @Nullable [] changed) {
        long growth = sizeOf(changed) - sizeOf(state);
        state = changed;
        stateUpdatedAt = sessions.store.broker.now;
        sessions.store.mailbox.storage.change(growth, growth);
    }

    /** To be called after any change to the messages, the state or the holder. */
    void review() {
        sessions.review(this);
    }

    static long sizeOf(byte @Nullable [] state) {
        return state == null ? 0 : state.length;
    }
}
