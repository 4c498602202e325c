package io.pocketbus.core.delivery;

import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** One delivery's lock on a message. In a session it has no deadline: the session's lock stands in for it (SES-12). */
final class MessageLock extends Lock<MessageLock> {
    private final StoredMessage stored;
    private final long secret = ThreadLocalRandom.current().nextLong();
    private boolean settledInTransaction;

    MessageLock(StoredMessage stored, Receiver receiver) {
        super(receiver);
        this.stored = stored;
    }

    /** A token carries its message's number, so locks need no table of their own. */
    static long sequenceNumberIn(UUID token) {
        return token.getLeastSignificantBits() ^ Long.reverse(token.getMostSignificantBits());
    }

    UUID token() {
        return new UUID(secret, stored.sequenceNumber() ^ Long.reverse(secret));
    }

    StoredMessage stored() {
        return stored;
    }

    boolean isSettledInTransaction() {
        return settledInTransaction;
    }

    void setSettledInTransaction(boolean value) {
        settledInTransaction = value;
    }
}
