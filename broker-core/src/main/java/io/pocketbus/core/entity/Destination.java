package io.pocketbus.core.entity;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.SendableOptions;
import io.pocketbus.core.delivery.Partitions;
import io.pocketbus.core.delivery.Session;
import io.pocketbus.core.delivery.SharedContent;
import io.pocketbus.core.delivery.StoredMessage;
import io.pocketbus.core.delivery.Usage;
import io.pocketbus.core.journal.Effect;
import io.pocketbus.core.journal.ForwardingHistory;
import io.pocketbus.core.policy.TierLimits;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A queue or topic: what can be sent to. It numbers messages, remembers their ids and holds the scheduled ones. */
public abstract sealed class Destination extends Entity permits Queue, Topic {
    private final Usage usage;
    private final Partitions partitions;
    private final ScheduledMessages scheduled;
    private final @Nullable DuplicateHistory duplicates;

    Destination(Entities entities, String name, SendableOptions options) {
        super(entities, name);
        TierLimits tier = context().tier();
        usage = new Usage(context().memory());
        partitions = new Partitions(
                context(),
                name,
                options.enablePartitioning() ? tier.entityPartitions() * tier.namespacePartitions() : 1);
        scheduled = new ScheduledMessages(this);
        duplicates = options.requiresDuplicateDetection()
                ? new DuplicateHistory(context(), name, options.duplicateDetectionHistoryTimeWindow())
                : null;
    }

    @Override
    public abstract SendableOptions options();

    public abstract boolean requiresSession();

    @Override
    public final String path() {
        return name();
    }

    @Override
    public final Destination root() {
        return this;
    }

    public final Usage usage() {
        return usage;
    }

    public final Partitions partitions() {
        return partitions;
    }

    public final ScheduledMessages scheduled() {
        return scheduled;
    }

    public final boolean isPartitioned() {
        return partitions.count() > 1;
    }

    public final boolean detectsDuplicates() {
        return duplicates != null;
    }

    /** Returns what places a message: its session id, its partition key, or under duplicate detection its id (PAR-2). */
    public final @Nullable String partitionKey(ServiceBusMessage message) {
        String key = message.sessionId() != null ? message.sessionId() : message.partitionKey();
        return key == null && duplicates != null ? message.messageId() : key;
    }

    /** Tells whether two messages have one partition key. Only a session id ignores case (SES-20). */
    public final boolean haveSameKey(ServiceBusMessage a, ServiceBusMessage b) {
        String first = partitionKey(a);
        String second = partitionKey(b);
        if (first != null && second != null && a.sessionId() != null && b.sessionId() != null) {
            return Session.keyOf(first).equals(Session.keyOf(second));
        }
        return Objects.equals(first, second);
    }

    /** Gives out the next sequence number of the message's partition. */
    public final long nextNumber(ServiceBusMessage message) {
        return partitions.nextNumber(isPartitioned() ? partitions.choose(partitionKey(message)) : 0);
    }

    /** Remembers the message's id, and tells whether it had already been seen within the window (DUP-1). */
    public final boolean isDuplicate(ServiceBusMessage message) {
        return duplicates != null && !duplicates.add(duplicateKey(message));
    }

    /** Tells whether the message would be a duplicate, without remembering its id. */
    public final boolean hasSeen(ServiceBusMessage message) {
        return duplicates != null && duplicates.contains(duplicateKey(message));
    }

    /** Returns this entity's record of a message that it accepts now. */
    public final StoredMessage record(
            ServiceBusMessage message, long number, ForwardingHistory history, @Nullable SharedContent shared) {
        Duration wanted = history.timeToLive() == null ? message.timeToLive() : history.timeToLive();
        return new StoredMessage(
                message, number, number, context().now(), timeToLive(message, wanted), history, shared);
    }

    /** Forgets the scheduled messages and the ids that it has seen. */
    public final void clearIntake(String why) {
        scheduled.clear(why);
        if (duplicates != null) {
            duplicates.clear();
        }
    }

    final void describeDuplicateHistory(List<Effect> effects) {
        if (duplicates != null) {
            duplicates.describe(effects);
        }
    }

    final void restoreSeenId(String key, long time) {
        Objects.requireNonNull(duplicates).restore(key, time);
    }

    /** Returns its name as the administration reports it. */
    final String reportedName() {
        return context().dialect().reportedName(name());
    }

    /** Applies options that have just been changed. */
    final void reconfigured() {
        configured();
        scheduled.resume();
        if (duplicates != null) {
            duplicates.setWindow(options().duplicateDetectionHistoryTimeWindow());
        }
    }

    /** The id alone, or on a partitioned entity the id with the partition key (DUP-2). */
    private String duplicateKey(ServiceBusMessage message) {
        String id = message.messageId();
        if (!isPartitioned()) {
            return id;
        }
        String key = Objects.requireNonNull(partitionKey(message));
        return id.length() + ":" + id + (message.sessionId() == null ? key : Session.keyOf(key));
    }
}
