package io.pocketbus.core.engine;

import io.pocketbus.MessageLockLostException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One delivery's lock on a message. It outlives its end, so that a late settlement can be told what happened. */
final class MessageLock extends Lock<MessageLock> {
    final StoredMessage stored;

    /** The open transaction that has settled the message. */
    @Nullable
    EngineTransaction settledIn;

    private final Chain<MessageLock> chain;
    private final long secret = ThreadLocalRandom.current().nextLong();
    private @Nullable String endedBecause;
    private @Nullable Duration expiredAfter;

    /** Locks the message. The caller adds the lock to the chain, which it leaves when it ends. */
    MessageLock(MessageStore store, StoredMessage stored, EngineReceiver receiver, Chain<MessageLock> chain) {
        super(store, receiver);
        this.stored = stored;
        this.chain = chain;
        stored.lock = this;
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

    @Override
    void expire() {
        until = store.broker.now;
        expiredAfter = store.mailbox.options.lockDuration();
        end("it expired");
        Lifecycle.lockExpired(this);
    }

    @Override
    void lose(String why) {
        end(why);
        Lifecycle.lockLost(this, why);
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
