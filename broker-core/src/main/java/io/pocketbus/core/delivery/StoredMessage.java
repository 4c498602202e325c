package io.pocketbus.core.delivery;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.core.collect.MessageSet;
import io.pocketbus.core.journal.ForwardingHistory;
import io.pocketbus.core.runtime.Events;
import io.pocketbus.core.time.Nanos;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One entity's record of a message. The content is immutable, and shared with the other copies. */
public final class StoredMessage extends MessageSet.Numbered implements Events.Subject {
    /** The end of the year 9999, which is Azure's "never". */
    private static final Instant LAST_INSTANT = Instant.ofEpochSecond(253_402_300_799L, 999_999_900);

    private final long enqueuedSequenceNumber;
    private final long enqueuedAt;
    private final Duration timeToLive;
    private final long expiresAt;
    private final ForwardingHistory history;
    private final @Nullable SharedContent shared;

    private ServiceBusMessage message;
    private MessageState state = MessageState.NOT_STORED;
    private int deliveryCount;
    private @Nullable MessageLock lock;
    private @Nullable Session session;

    /**
     * Creates a record that no entity holds yet.
     *
     * @param enqueuedSequenceNumber the number that its topic gave it, or else the sequence number again
     * @param shared set on a topic's copies, and on what is forwarded of them
     */
    public StoredMessage(
            ServiceBusMessage message,
            long sequenceNumber,
            long enqueuedSequenceNumber,
            long enqueuedAt,
            Duration timeToLive,
            ForwardingHistory history,
            @Nullable SharedContent shared) {
        super(sequenceNumber);
        this.message = message;
        this.enqueuedSequenceNumber = enqueuedSequenceNumber;
        this.enqueuedAt = enqueuedAt;
        this.timeToLive = timeToLive;
        this.expiresAt = Nanos.after(enqueuedAt, timeToLive);
        this.history = history;
        this.shared = shared;
    }

    /** Returns the {@code expiresAt} that a message shows. A scheduled one counts from its time (TTL-1, TTL-8). */
    public static Instant shownExpiry(
            ServiceBusMessage message, ServiceBusMessageState state, Instant enqueued, Duration timeToLive) {
        Instant scheduled = state == ServiceBusMessageState.SCHEDULED ? message.scheduledEnqueueTime() : null;
        Instant start = scheduled == null ? enqueued : scheduled;
        return start.isAfter(LAST_INSTANT.minus(timeToLive)) ? LAST_INSTANT : start.plus(timeToLive);
    }

    @Override
    public ServiceBusMessage message() {
        return message;
    }

    public long enqueuedSequenceNumber() {
        return enqueuedSequenceNumber;
    }

    public long enqueuedAt() {
        return enqueuedAt;
    }

    public Duration timeToLive() {
        return timeToLive;
    }

    public long expiresAt() {
        return expiresAt;
    }

    public boolean hasExpired(long now) {
        return now >= expiresAt;
    }

    public ForwardingHistory history() {
        return history;
    }

    public @Nullable SharedContent shared() {
        return shared;
    }

    public MessageState state() {
        return state;
    }

    @Override
    public int deliveryCount() {
        return deliveryCount;
    }

    /** Returns when its lock or its session's ends, or {@link Nanos#NEVER} if it is not locked. */
    public long lockedUntil() {
        if (lock == null) {
            return Nanos.NEVER;
        }
        return session == null
                ? lock.until()
                : Objects.requireNonNull(session.hold()).until();
    }

    @Nullable
    MessageLock lock() {
        return lock;
    }

    @Nullable
    Session session() {
        return session;
    }

    // Only Lifecycle changes a message.

    void setState(MessageState next) {
        if (!state.canBecome(next)) {
            throw new IllegalStateException("A message that is " + state + " cannot become " + next + ".");
        }
        state = next;
    }

    void setMessage(ServiceBusMessage changed) {
        message = changed;
    }

    void setDeliveryCount(int count) {
        deliveryCount = count;
    }

    void setLock(@Nullable MessageLock value) {
        lock = value;
    }

    void setSession(@Nullable Session value) {
        session = value;
    }
}
