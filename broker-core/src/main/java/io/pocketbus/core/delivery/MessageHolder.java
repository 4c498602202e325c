package io.pocketbus.core.delivery;

import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.core.HeldMessage;
import io.pocketbus.core.collect.MessageSet;
import io.pocketbus.core.journal.Effect;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.core.runtime.Events;
import java.time.Instant;

/** Where stored messages lie: a sub-queue, or the scheduled messages of a queue or topic. */
public interface MessageHolder extends Events.Place {
    Context context();

    /** Returns the path of the queue, topic or subscription that it is part of. */
    String entityPath();

    /** Returns which part of that entity it is. */
    Effect.Place place();

    /** Returns its messages, whatever their state, in sequence order and for reading only. */
    MessageSet<StoredMessage> messages();

    /** Tells whether a message here has outlived its time to live. That of a scheduled one has not begun. */
    default boolean hasExpired(StoredMessage stored) {
        return false;
    }

    /** Brings the holder's indexes into step with a message that {@link Lifecycle} has just moved out of a state. */
    void moved(StoredMessage stored, MessageState from);

    /** Returns one of its messages as it is now, for people to see. */
    default HeldMessage view(StoredMessage stored) {
        Instant enqueued = context().instantAt(stored.enqueuedAt());
        ServiceBusMessageState state = stored.state().shown();
        boolean locked = stored.state().isLocked();
        return new HeldMessage(
                path(),
                stored.message(),
                stored.sequenceNumber(),
                state,
                stored.deliveryCount(),
                enqueued,
                StoredMessage.shownExpiry(stored.message(), state, enqueued, stored.timeToLive()),
                locked ? context().instantAt(stored.lockedUntil()) : null,
                !locked && hasExpired(stored));
    }
}
