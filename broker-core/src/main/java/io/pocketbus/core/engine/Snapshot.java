package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.core.time.Nanos;
import io.pocketbus.spi.Delivery;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A stored message as a receiver saw it. Its accessors read only what never changes, so they need no lock. */
final class Snapshot implements Delivery {
    private static final int NOT_RESTORABLE = -1;

    final MessageStore store;
    final StoredMessage stored;
    final @Nullable MessageLock lock;

    private final ServiceBusMessage message;
    private final ServiceBusMessageState state;
    private final int deliveryCount;
    private final long lockedUntil;
    /** For a message that was deleted on receipt, the store's count of purges then. */
    private int restorableAtPurges;

    private Snapshot(MessageStore store, StoredMessage stored, @Nullable MessageLock lock, int restorableAtPurges) {
        this.store = store;
        this.stored = stored;
        this.lock = lock;
        this.restorableAtPurges = restorableAtPurges;
        message = stored.message;
        state = stored.state;
        deliveryCount = stored.deliveryCount;
        lockedUntil = lock == null || stored.session != null ? Nanos.NEVER : lock.until;
    }

    static Snapshot ofPeeked(MessageStore store, StoredMessage stored) {
        return new Snapshot(store, stored, null, NOT_RESTORABLE);
    }

    static Snapshot ofDeleted(MessageStore store, StoredMessage stored) {
        return new Snapshot(store, stored, null, store.purges);
    }

    static Snapshot ofLocked(MessageLock lock) {
        return new Snapshot(lock.store, lock.stored, lock, NOT_RESTORABLE);
    }

    /** Returns true, once, for a message that was deleted on receipt and can go back to its store. */
    boolean claimForRestoring() {
        boolean restorable = restorableAtPurges == store.purges;
        restorableAtPurges = NOT_RESTORABLE;
        return restorable;
    }

    @Override
    public ServiceBusMessage message() {
        return message;
    }

    @Override
    public long sequenceNumber() {
        return stored.sequenceNumber;
    }

    @Override
    public long enqueuedSequenceNumber() {
        return stored.enqueuedSequenceNumber;
    }

    @Override
    public Instant enqueuedTime() {
        return store.broker.timeline.instantAt(stored.enqueuedAt);
    }

    @Override
    public Duration timeToLive() {
        return stored.timeToLive;
    }

    @Override
    public Instant expiresAt() {
        return Expiry.instant(message, state, enqueuedTime(), stored.timeToLive);
    }

    @Override
    public int deliveryCount() {
        return deliveryCount;
    }

    @Override
    public ServiceBusMessageState state() {
        return state;
    }

    @Override
    public @Nullable UUID lockToken() {
        return lock == null ? null : lock.token();
    }

    @Override
    public @Nullable Instant lockedUntil() {
        return lockedUntil == Nanos.NEVER ? null : store.broker.timeline.instantAt(lockedUntil);
    }

    @Override
    public @Nullable String deadLetterSource() {
        return stored.journey.deadLetterSource();
    }
}
