package io.pocketbus.core.delivery;

import io.pocketbus.MessageLockLostException;
import io.pocketbus.MessageSizeExceededException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.core.policy.MessageLimits;
import io.pocketbus.core.time.Nanos;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.Settlement;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A stored message as a receiver saw it. The accessors of {@link Delivery} read only what never changes, so they alone
 * need no lock.
 */
public final class Snapshot implements Delivery {
    /** Azure's words, which code matches on. */
    static final String INVALID_LOCK = "The lock supplied is invalid. Either the lock expired, or the message has"
            + " already been removed from the queue. ";

    private static final int NOT_RESTORABLE = -1;

    private final MessageHolder holder;
    private final StoredMessage stored;
    private final @Nullable MessageLock lock;
    private final ServiceBusMessage message;
    private final MessageState state;
    private final int deliveryCount;
    private final long lockedUntil;

    /** For a message that was deleted on receipt, its sub-queue's count of purges then. */
    private int restorableAtPurges;

    private Snapshot(MessageHolder holder, StoredMessage stored, @Nullable MessageLock lock, int restorableAtPurges) {
        this.holder = holder;
        this.stored = stored;
        this.lock = lock;
        this.restorableAtPurges = restorableAtPurges;
        message = stored.message();
        state = stored.state();
        deliveryCount = stored.deliveryCount();
        lockedUntil = lock == null ? Nanos.NEVER : lock.until();
    }

    public static Snapshot ofPeeked(MessageHolder holder, StoredMessage stored) {
        return new Snapshot(holder, stored, null, NOT_RESTORABLE);
    }

    static Snapshot ofDeleted(MessageStore store, StoredMessage stored) {
        return new Snapshot(store, stored, null, store.purges());
    }

    static Snapshot ofLocked(MessageStore store, MessageLock lock) {
        return new Snapshot(store, lock.stored(), lock, NOT_RESTORABLE);
    }

    /** Throws unless the receiver may settle or renew this delivery now. In a session, only its own receiver may. */
    public void requireSettleableBy(Receiver receiver, MessageStore at) {
        boolean own = heldLock().receiver().equals(receiver);
        if (!holder.equals(at) || (at.sessions() != null && !own)) {
            throw new MessageLockLostException(
                    INVALID_LOCK + "This receiver of '" + at.path() + "' has no lock on a"
                            + " message from another entity or session. Settle the message with the receiver that received it.");
        }
    }

    /** Throws if the lock has ended: the message can then be neither settled (SET-5, SET-6) nor renewed (LCK-7). */
    public void requireLocked() {
        if (lock == null) {
            throw new IllegalStateException("The message was not received under a lock. Use PEEK_LOCK to settle it.");
        }
        if (!lock.isHeld()) {
            throw new MessageLockLostException(
                    INVALID_LOCK + "The lock on message '" + message.messageId() + "' in '" + holder.path() + "' "
                            + lock.describeEnd(holder.context()) + " If the message is still there, receive it again.");
        }
    }

    /** Throws if the settlement cannot be made, and otherwise returns the message as it will be (SET-4). */
    public ServiceBusMessage contentAfter(Settlement settlement) {
        if (heldLock().isSettledInTransaction()) {
            throw ServiceBusException.notAllowed("The message has already been settled in a transaction that is"
                    + " still open. Commit it, or roll it back and settle the message again.");
        }
        boolean deadLetter = store().isDeadLetterQueue();
        if (deadLetter && settlement.outcome() == Settlement.Outcome.DEAD_LETTER) {
            throw ServiceBusException.notAllowed("A message in '" + holder.path() + "' cannot be dead-lettered"
                    + " again. Complete it to remove it, or abandon it to leave it there.");
        }
        if (settlement.propertiesToModify().isEmpty()) {
            return message;
        }
        ServiceBusMessage changed = message.toBuilder()
                .applicationProperties(settlement.propertiesToModify())
                .build();
        // Elsewhere such a message is dead-lettered (DLQ-12), which a dead letter cannot be (DLQ-3).
        String oversized = deadLetter ? MessageLimits.oversizedProperties(changed) : null;
        if (oversized != null) {
            throw new MessageSizeExceededException(oversized + " Modify fewer or smaller properties.");
        }
        return changed;
    }

    /** Marks the message as settled by an open transaction, or after its rollback, as not settled (TXN-3). */
    public void setSettledInTransaction(boolean value) {
        Objects.requireNonNull(lock).setSettledInTransaction(value);
    }

    /** Restarts the lock (LCK-6), and returns its new end. */
    public long renewLock() {
        MessageLock held = heldLock();
        store().locks().renew(held, store().lockNanos());
        holder.context().events().emit(Kind.LOCK_RENEWED, holder, stored);
        return held.until();
    }

    @Override
    public ServiceBusMessage message() {
        return message;
    }

    @Override
    public long sequenceNumber() {
        return stored.sequenceNumber();
    }

    @Override
    public long enqueuedSequenceNumber() {
        return stored.enqueuedSequenceNumber();
    }

    @Override
    public Instant enqueuedTime() {
        return holder.context().instantAt(stored.enqueuedAt());
    }

    @Override
    public Duration timeToLive() {
        return stored.timeToLive();
    }

    @Override
    public Instant expiresAt() {
        return StoredMessage.shownExpiry(message, state(), enqueuedTime(), stored.timeToLive());
    }

    @Override
    public int deliveryCount() {
        return deliveryCount;
    }

    @Override
    public ServiceBusMessageState state() {
        return state.shown();
    }

    @Override
    public @Nullable UUID lockToken() {
        return lock == null ? null : lock.token();
    }

    @Override
    public @Nullable Instant lockedUntil() {
        return lockedUntil == Nanos.NEVER ? null : holder.context().instantAt(lockedUntil);
    }

    @Override
    public @Nullable String deadLetterSource() {
        return stored.history().deadLetterSource();
    }

    /** Returns the sub-queue that a received message came from. */
    MessageStore store() {
        return (MessageStore) holder;
    }

    StoredMessage stored() {
        return stored;
    }

    @Nullable
    MessageLock lock() {
        return lock;
    }

    MessageLock heldLock() {
        requireLocked();
        return Objects.requireNonNull(lock);
    }

    /** Returns true, once, for a message that was deleted on receipt and can go back to its sub-queue. */
    boolean claimForRestoring() {
        boolean restorable = restorableAtPurges != NOT_RESTORABLE && restorableAtPurges == store().purges();
        restorableAtPurges = NOT_RESTORABLE;
        return restorable;
    }
}
