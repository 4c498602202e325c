package io.pocketbus.core.journal;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.RuleProperties;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One lasting change. It says what became of the state and not why, so replaying it runs no broker rule, and a later
 * version with other rules reads the same state. Times are absolute. An entity is named by its path.
 */
public sealed interface Effect {
    /** The part of an entity that holds a message. */
    enum Place {
        MAIN,
        SCHEDULED,
        DEAD_LETTERS,
        TRANSFER_DEAD_LETTERS
    }

    /** The namespace was opened. Its tier and partitions decide what the settings and sequence numbers mean. */
    record Opened(String tier, int partitions, Instant createdAt) implements Effect {}

    /** An entity was created or updated. */
    record EntityPut(String entity, EntityOptions options, Instant createdAt, Instant updatedAt) implements Effect {}

    /**
     * When an entity was last used. This changes with every call, so it is recorded only in a snapshot and on closing.
     *
     * @param idleSince known only on closing; after a crash an entity counts as busy until it is opened again
     */
    record EntityUsed(
            String entity, Instant accessedAt, @Nullable Instant idleSince) implements Effect {}

    /** An entity was deleted, with whatever it still held. */
    record EntityDeleted(String entity) implements Effect {}

    /** A rule was created or replaced. */
    record RulePut(String entity, RuleProperties rule) implements Effect {}

    /** A rule was deleted. */
    record RuleDeleted(String entity, String name) implements Effect {}

    /** A partition has given out this many sequence numbers, none of which may be used again. */
    record Numbered(String entity, int partition, long count) implements Effect {}

    /** A message came to a place. */
    record MessageStored(String entity, Place place, Message message, Status status) implements Effect {}

    /** A message changed where it is. */
    record MessageChanged(String entity, Place place, long sequenceNumber, Status status) implements Effect {}

    /** A message left a place. Its content is named so that, if it only moves, it need not be written again. */
    record MessageRemoved(String entity, Place place, long sequenceNumber, ServiceBusMessage content)
            implements Effect {}

    /** A session's state was set or, with null, cleared. Nobody changes the array afterwards. */
    @SuppressWarnings("ArrayRecordComponent") // Effects are never compared, and a copy would only cost.
    record SessionStateSet(String entity, String sessionId, byte @Nullable [] state, Instant updatedAt)
            implements Effect {}

    /** Duplicate detection began to remember a message id. */
    record IdSeen(String entity, String key, Instant seenAt) implements Effect {}

    /** Duplicate detection forgot a message id. */
    record IdForgotten(String entity, String key) implements Effect {}

    /**
     * What stays the same for as long as a message is in one place.
     *
     * @param isCopy whether a topic made it, so that it shares the cost of its body with the other copies
     */
    record Message(
            ServiceBusMessage content,
            boolean isCopy,
            long sequenceNumber,
            long enqueuedSequenceNumber,
            Instant enqueuedAt,
            Duration timeToLive,
            ForwardingHistory history) {}

    /**
     * What changes while a message is in one place.
     *
     * @param locked whether a receiver has it; a lock ends with the process, and then counts as a delivery
     */
    record Status(boolean deferred, boolean locked, int deliveryCount) {
        public static final Status NEW = new Status(false, false, 0);
    }
}
