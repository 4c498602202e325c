package io.pocketbus.core;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.trace.Story;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something that happened to a message.
 *
 * @param kind what happened
 * @param time when, on the namespace's clock
 * @param entityPath where: a queue, topic, subscription or sub-queue
 * @param message the message as it then was
 * @param sequenceNumber its number there, or 0 if it got none
 * @param deliveryCount its delivery count
 * @param detail more about it, for people to read; the wording may change
 */
public record BrokerEvent(
        Kind kind,
        Instant time,
        String entityPath,
        ServiceBusMessage message,
        long sequenceNumber,
        int deliveryCount,
        @Nullable String detail) {

    /** Says what happened in one line, without showing the body. */
    @Override
    public String toString() {
        return Story.describe(this);
    }

    /** What can happen to a message. */
    public enum Kind {
        /** A queue or topic took it in, from a sender or from a forwarding entity. */
        ACCEPTED,
        /** A queue or topic refused it, and the sender got an exception. */
        REFUSED,
        /** It was sent in a transaction that did not commit. */
        ROLLED_BACK,
        /** Its id had been seen within the duplicate detection window. */
        DUPLICATE_DROPPED,
        /** It was set aside until its scheduled time. */
        SCHEDULED,
        /** It was deleted before its scheduled time. */
        SCHEDULE_CANCELLED,
        /** Its scheduled time came. */
        ACTIVATED,
        /** The entity's default replaced its longer time to live. */
        TIME_TO_LIVE_CUT,
        /** A rule gave a subscription a copy. */
        COPIED,
        /** No rule of a subscription matched. Reported only while somebody listens, and not counted. */
        FILTERED_OUT,
        /** A rule's filter or action failed on it. */
        RULE_FAILED,
        /** A topic made no copy of it at all. */
        UNROUTED,
        /** It moved on to another entity. */
        FORWARDED,
        /** It was delivered under a lock. */
        LOCKED,
        /** It was delivered and removed in one step. */
        RECEIVED_AND_DELETED,
        /** Its lock was renewed. */
        LOCK_RENEWED,
        /** Its receiver completed it. */
        COMPLETED,
        /** Its receiver abandoned it. */
        ABANDONED,
        /** Its receiver deferred it. */
        DEFERRED,
        /** Its lock, or its session's, ran out, which counts as a delivery. */
        LOCK_EXPIRED,
        /** Its lock was taken away or its session was closed, which does not count. */
        LOCK_LOST,
        /** It was handed to a receive that had been given up, and was taken back. */
        RELEASED,
        /** Its time to live ran out and it was dropped. */
        EXPIRED,
        /** It moved to a dead-letter queue, which is the event's entity. */
        DEAD_LETTERED,
        /** It moved from a dead-letter queue back to its entity. */
        RESUBMITTED,
        /** It was purged, or deleted with its entity. */
        PURGED,
        /** The other {@link Dialect} would have acted differently. Like {@link #FILTERED_OUT}, it is not counted. */
        DIALECTS_DIFFER
    }
}
