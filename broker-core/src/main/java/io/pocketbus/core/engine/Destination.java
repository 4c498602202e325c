package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.SendableOptions;
import io.pocketbus.core.BrokerEvent.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A queue or topic: what can be sent to. It drops duplicates, holds scheduled messages and numbers the rest. */
abstract sealed class Destination extends Entity permits Queue, Topic {
    /** Stands for a sequence number that has not been given out. */
    static final long NO_NUMBER = 0;

    final Storage storage;
    final Partitions partitions;
    final ScheduledMessages scheduled;
    final @Nullable DuplicateHistory duplicates;

    Destination(Broker broker, String name, SendableOptions options) {
        super(broker, name);
        TierLimits limits = broker.limits;
        storage = new Storage(broker);
        partitions = new Partitions(
                options.enablePartitioning() ? limits.entityPartitions() * limits.namespacePartitions() : 1);
        scheduled = new ScheduledMessages(this);
        duplicates = options.requiresDuplicateDetection() ? new DuplicateHistory(this) : null;
    }

    @Override
    abstract SendableOptions options();

    abstract boolean requiresSession();

    /** Passes on a message whose time has come. */
    abstract void enqueue(StoredMessage stored);

    /** Tells whether the memory budget can take the messages, given what they weigh without copies. */
    abstract boolean hasMemoryFor(List<ServiceBusMessage> messages, long weight);

    @Override
    public final String path() {
        return name;
    }

    @Override
    final Destination root() {
        return this;
    }

    final boolean isPartitioned() {
        return partitions.count() > 1;
    }

    /** Returns what places the message on a partition (PAR-2). */
    final @Nullable String partitionKey(ServiceBusMessage message) {
        String key = Partitions.explicitKey(message);
        return key == null && duplicates != null ? message.messageId() : key;
    }

    private long nextNumber(ServiceBusMessage message) {
        return partitions.nextNumber(isPartitioned() ? partitions.choose(partitionKey(message)) : 0);
    }

    /** Gives out the message's number now if the caller has a list to be told it in (SCH-2). */
    final long numberInAdvance(ServiceBusMessage message, @Nullable List<Long> told) {
        if (told == null) {
            return NO_NUMBER;
        }
        long number = nextNumber(message);
        told.add(number);
        return number;
    }

    /** Takes in a sender's messages, and adds their numbers to the list if there is one. */
    void acceptAll(List<ServiceBusMessage> messages, @Nullable List<Long> told) {
        for (int i = 0; i < messages.size(); i++) {
            acceptSent(messages.get(i), told);
        }
    }

    final void acceptSent(ServiceBusMessage message, @Nullable List<Long> told) {
        accept(message, Journey.DIRECT, numberInAdvance(message, told));
    }

    /**
     * Takes in a message that {@link Admission} has let through.
     *
     * @param givenNumber the number that a caller who schedules has been told, or {@link #NO_NUMBER}
     */
    final void accept(ServiceBusMessage message, Journey journey, long givenNumber) {
        accessed();
        if (duplicates != null && !duplicates.add(message)) {
            broker.events.emit(Kind.DUPLICATE_DROPPED, this, message, options().duplicateDetectionHistoryTimeWindow());
            return;
        }
        Instant wanted = message.scheduledEnqueueTime();
        long dueAt = wanted == null ? broker.now : broker.timeline.nanosAt(wanted);
        // A message whose time came during its transaction must not overtake those that arrived meanwhile (SCH-3).
        boolean keepsNumber = givenNumber != NO_NUMBER && (dueAt > broker.now || partitions.isLatest(givenNumber));
        StoredMessage stored = record(message, keepsNumber ? givenNumber : nextNumber(message), journey);
        broker.events.emit(Kind.ACCEPTED, this, stored);
        if (dueAt > broker.now) {
            scheduled.add(stored, dueAt);
        } else {
            enqueue(stored);
        }
    }

    /** Appends a scheduled message as if it were sent now: its time to live starts here (SCH-3, TTL-8). */
    final void activate(StoredMessage waiting) {
        keepAlive();
        long number = partitions.nextNumber(Partitions.of(waiting.sequenceNumber));
        StoredMessage stored =
                new StoredMessage(waiting.message, number, broker.now, waiting.timeToLive, waiting.journey);
        broker.events.emit(Kind.ACTIVATED, this, stored);
        enqueue(stored);
    }

    final StoredMessage record(ServiceBusMessage message, long number, Journey journey) {
        Duration wanted = journey.timeToLive() == null ? message.timeToLive() : journey.timeToLive();
        return new StoredMessage(message, number, broker.now, timeToLive(message, wanted), journey);
    }

    /** Applies options that have just been changed. */
    final void reconfigured() {
        configured();
        scheduled.resume();
        if (duplicates != null) {
            duplicates.ringBy(broker.now);
        }
    }

    /** Forgets the scheduled messages and the ids that it has seen. */
    final void clearIntake(String why) {
        scheduled.clear(why);
        if (duplicates != null) {
            duplicates.clear();
        }
    }
}
