package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.core.time.DeadlineHeap;
import io.pocketbus.core.time.Nanos;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One entity's record of a message. The content is immutable and shared with the other copies. */
final class StoredMessage extends DeadlineHeap.Entry {
    final long sequenceNumber;
    final long enqueuedSequenceNumber;
    final long enqueuedAt;
    final Duration timeToLive;
    final long expiresAt;
    final Journey journey;
    /** Set on the copies that a topic makes, so that their common body is paid for once. */
    final Storage.@Nullable SharedBody sharedBody;

    ServiceBusMessage message;
    ServiceBusMessageState state = ServiceBusMessageState.ACTIVE;
    int deliveryCount;

    @Nullable
    MessageLock lock;

    @Nullable
    Session session;

    /** Creates the record of a message that a queue or topic numbered itself. */
    StoredMessage(ServiceBusMessage message, long number, long enqueuedAt, Duration timeToLive, Journey journey) {
        this(message, number, number, enqueuedAt, timeToLive, journey, null);
    }

    StoredMessage(
            ServiceBusMessage message,
            long sequenceNumber,
            long enqueuedSequenceNumber,
            long enqueuedAt,
            Duration timeToLive,
            Journey journey,
            Storage.@Nullable SharedBody sharedBody) {
        this.message = message;
        this.sequenceNumber = sequenceNumber;
        this.enqueuedSequenceNumber = enqueuedSequenceNumber;
        this.enqueuedAt = enqueuedAt;
        this.timeToLive = timeToLive;
        this.expiresAt = Nanos.after(enqueuedAt, timeToLive);
        this.journey = journey;
        this.sharedBody = sharedBody;
    }

    /** Tells whether an ordinary receive could take it, were it not for its time to live. */
    boolean isAvailable() {
        return state == ServiceBusMessageState.ACTIVE && lock == null;
    }

    boolean hasExpired(long now) {
        return now >= expiresAt;
    }
}
