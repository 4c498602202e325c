package io.pocketbus.test;

import io.pocketbus.core.hooks.Call;

/** The kinds of call that {@link Faults} can fail. */
public enum Operation {
    /** Sending or scheduling a message or a batch. */
    SEND(Call.Kind.SEND),
    /** Cancelling scheduled messages. */
    CANCEL_SCHEDULED(Call.Kind.CANCEL_SCHEDULED),
    /** Beginning a receive, also of deferred messages. A receive that is already waiting is not affected. */
    RECEIVE(Call.Kind.RECEIVE),
    /** Peeking. */
    PEEK(Call.Kind.PEEK),
    /** Completing a message. */
    COMPLETE(Call.Kind.COMPLETE),
    /** Abandoning a message. */
    ABANDON(Call.Kind.ABANDON),
    /** Deferring a message. */
    DEFER(Call.Kind.DEFER),
    /** Dead-lettering a message. */
    DEAD_LETTER(Call.Kind.DEAD_LETTER),
    /** Renewing the lock of a message or session. */
    RENEW_LOCK(Call.Kind.RENEW_LOCK),
    /** Beginning to accept a session. */
    ACCEPT_SESSION(Call.Kind.ACCEPT_SESSION),
    /** Reading or writing a session's state. */
    SESSION_STATE(Call.Kind.SESSION_STATE),
    /** Committing a transaction, which then rolls back. It belongs to no entity. */
    COMMIT(Call.Kind.COMMIT);

    final Call.Kind kind;

    Operation(Call.Kind kind) {
        this.kind = kind;
    }
}
