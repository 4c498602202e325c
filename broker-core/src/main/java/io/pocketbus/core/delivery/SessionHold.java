package io.pocketbus.core.delivery;

import io.pocketbus.core.collect.Chain;

/** One receiver's lock on a session, which stands in for the locks on its messages (SES-5, SES-11). */
public final class SessionHold extends Lock<SessionHold> {
    private final Session session;
    private final Chain<MessageLock> unsettled = new Chain<>();

    /** The end of the lock, for a client that reads it without entering an operation. */
    private volatile long shownUntil;

    SessionHold(Session session, Receiver receiver) {
        super(receiver);
        this.session = session;
    }

    public Session session() {
        return session;
    }

    /** Returns when the lock ends. It needs no lock. */
    public long shownUntil() {
        return shownUntil;
    }

    /** Returns a label that all holds of one connection share, and others almost surely do not. */
    public String holder() {
        return "client "
                + Integer.toHexString(System.identityHashCode(receiver().owner()));
    }

    @Override
    void setUntil(long time) {
        super.setUntil(time);
        shownUntil = time;
    }

    /** Returns the locks of the messages that have been delivered and not settled. */
    Chain<MessageLock> unsettled() {
        return unsettled;
    }
}
