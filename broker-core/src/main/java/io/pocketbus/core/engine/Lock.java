package io.pocketbus.core.engine;

/**
 * A receiver's lock on a message or on a session.
 *
 * @param <L> which of the two
 */
abstract class Lock<L> extends Chain.Link<L> {
    final MessageStore store;
    final EngineReceiver receiver;

    /** Unused by a message in a session, whose lock stands in for its own. */
    long until;

    Lock(MessageStore store, EngineReceiver receiver) {
        this.store = store;
        this.receiver = receiver;
    }

    /** Ends the lock because its time is up, which counts as a delivery. */
    abstract void expire();

    /** Ends the lock without counting a delivery (LCK-8). */
    abstract void lose(String why);
}
