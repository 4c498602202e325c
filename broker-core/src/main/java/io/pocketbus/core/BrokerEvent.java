package io.pocketbus.core;

import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.trace.Story;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something that happened to a message. The components after {@code deliveryCount} are null unless the kind has them.
 *
 * @param number its place in the namespace's stream of events, from 1; see {@link Pocketbus#eventsAfter}
 * @param kind what happened
 * @param time when, on the namespace's clock
 * @param entityPath where: a queue, topic, subscription or sub-queue
 * @param message the message as it then was
 * @param sequenceNumber its number there, or 0 if it got none
 * @param deliveryCount its delivery count
 * @param reason the dead-letter reason, for {@link Kind#DEAD_LETTERED} and {@link Kind#RULE_FAILED}
 * @param description the dead-letter description; for other kinds, the cause in words that may change
 * @param rule the rule's name, for {@link Kind#COPIED} and {@link Kind#RULE_FAILED}
 * @param source where it came from, for {@link Kind#DEAD_LETTERED} and a forwarded {@link Kind#ACCEPTED}
 * @param destination where it went, for {@link Kind#FORWARDED} and a {@link Kind#RESUBMITTED} send-via transfer
 * @param exception what the sender got, for {@link Kind#REFUSED}
 * @param limit the window, for {@link Kind#DUPLICATE_DROPPED}; the ceiling, for {@link Kind#TIME_TO_LIVE_CUT}
 * @param dialectCase in what the dialects differ, for {@link Kind#DIALECTS_DIFFER}
 */
public record BrokerEvent(
        long number,
        Kind kind,
        Instant time,
        String entityPath,
        ServiceBusMessage message,
        long sequenceNumber,
        int deliveryCount,
        @Nullable String reason,
        @Nullable String description,
        @Nullable String rule,
        @Nullable String source,
        @Nullable String destination,
        @Nullable ServiceBusException exception,
        @Nullable Duration limit,
        Dialect.@Nullable Case dialectCase) {
    /** Returns what the kind adds to the message and the entity, for people to read; the wording may change. */
    public @Nullable String detail() {
        return Story.detail(this);
    }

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
        /** It was set aside until its scheduled time, or by a topic until there is memory for its copies. */
        SCHEDULED,
        /** It was deleted before its scheduled time. */
        SCHEDULE_CANCELLED,
        /** Its scheduled time came. */
        ACTIVATED,
        /** The entity's default replaced its longer time to live. */
        TIME_TO_LIVE_CUT,
        /** A rule gave a subscription a copy. */
        COPIED,
        /**
         * No rule of a subscription matched; or, if it has a sequence number, a JMS consumer's selector left it in its
         * queue. Reported only while somebody listens, and not counted.
         */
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
        /** It was purged, or deleted in a batch or with its entity. */
        PURGED,
        /** The other {@link Dialect} would have acted differently. Like {@link #FILTERED_OUT}, it is not counted. */
        DIALECTS_DIFFER
    }
}
