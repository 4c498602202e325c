package io.pocketbus.proof.concurrency;

import io.pocketbus.proof.concurrency.Findings.Incident;

/**
 * Hears what a client is about to do, and then how it went. What was announced and never answered is in doubt: it may
 * have taken effect or not. Every argument can be serialized, so the client may be in another process.
 */
public interface Witness {
    /** Returns the first of so many new numbers for messages. */
    int reserve(int count);

    void sending(Source target, int first, int count);

    void acknowledged(Source target, int first, int count);

    /** Counts a completion as asked for with 1, and as answered with -1. */
    void completing(Source source, int number, int change);

    /** Counts messages that a receive-and-delete has asked for, or with a negative number, has been answered about. */
    void deleting(Source source, int change);

    /** See {@link Ledger#latestFinished}. */
    int latestFinished(Source source, String session);

    /** The session is null if the message's order is not kept. */
    void finished(Source source, int number, String session, int earlier, Incident how);

    /** See {@link Ledger#held}. Both times are from {@link #now}. */
    void held(Source source, Object locked, Object holder, long from, long until);

    long now();

    void note(Incident incident);

    void fault(Throwable fault);

    /** Returns how many messages are in the namespace, as far as its events have told. */
    long backlog();
}
