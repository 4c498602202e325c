package io.pocketbus.core.engine;

import io.pocketbus.MessageLockLostException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One delivery's lock on a message. It outlives its end, so that a late settlement can be told what happened. */
final class MessageLock extends Chain.Link<MessageLock> {
    final MessageStore store;
    final StoredMessage stored;
    final EngineReceiver receiver;
    /** Unused in a session, whose lock stands in for this one. */
    long until;

    /** The open transaction that has settled the message. */
    @Nullable
    EngineTransaction settledIn;

    private final Chain<MessageLock> chain;
    private final long secret = ThreadLocalRandom.current().nextLong();
    private @Nullable String endedBecause;
    private @Nullable Duration expiredAfter;

    MessageLock(MessageStore store, StoredMessage stored, EngineReceiver receiver, Chain<MessageLock> chain) {
        this.store = store;
        this.stored = stored;
        this.receiver = receiver;
        this.chain = chain;
        stored.lock = this;
        chain.add(this);
    }

    /** A token carries its message's number, so locks need no table of their own. */
    static long sequenceNumberIn(UUID token) {
        return token.getLeastSignificantBits() ^ Long.reverse(token.getMostSignificantBits());
    }

    UUID token() {
        return new UUID(secret, stored.sequenceNumber ^ Long.reverse(secret));
    }

    boolean isHeld() {
        return endedBecause == null;
    }

    void end(String because) {
        endedBecause = because;
        stored.lock = null;
        chain.remove(this);
    }

    void expire() {
        until = store.broker.now;
        expiredAfter = store.mailbox.options.lockDuration();
        end("it expired");
    }

    /** SET-5, SET-6, LCK-7 */
    void requireHeld() {
        if (isHeld()) {
            return;
        }
        String lock = "The lock on message '" + stored.message.messageId() + "' in '" + store.path() + "' ";
        if (expiredAfter != null) {
            throw new MessageLockLostException(lock + "expired at " + store.broker.timeline.instantAt(until)
                    + "; the lock duration is " + expiredAfter + ". Receive the message again. If processing takes"
                    + " that long, renew the lock or raise lockDuration.");
        }
        throw new MessageLockLostException(
                lock + "is gone, because " + endedBecause + ". If the message is still there, receive it again.");
    }
}
