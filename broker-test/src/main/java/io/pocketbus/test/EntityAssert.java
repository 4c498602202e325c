package io.pocketbus.test;

import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.HeldMessage;
import io.pocketbus.spi.EntityPath;
import java.util.List;
import java.util.function.Predicate;

/**
 * Assertions on a queue or subscription. Those on messages see all that it holds in sequence order: available, locked,
 * deferred and scheduled ones, but not its dead letters.
 */
public final class EntityAssert extends AbstractMessagesAssert<EntityAssert> {
    EntityAssert(Viewer viewer, EntityPath path) {
        super(viewer, path, EntityAssert.class);
    }

    /** Checks the active count, which as on Azure includes locked, deferred and expired messages that are still there. */
    public EntityAssert hasActiveMessageCount(long expected) {
        return hasCount("active", expected, held -> held.state() != ServiceBusMessageState.SCHEDULED);
    }

    /** Checks how many messages wait for their time. Those sent to a topic wait in the topic. */
    public EntityAssert hasScheduledMessageCount(long expected) {
        return hasCount("scheduled", expected, held -> held.state() == ServiceBusMessageState.SCHEDULED);
    }

    /** Checks how many messages are deferred. */
    public EntityAssert hasDeferredMessageCount(long expected) {
        return hasCount("deferred", expected, held -> held.state() == ServiceBusMessageState.DEFERRED);
    }

    /** Checks how many messages have been delivered and not settled. */
    public EntityAssert hasLockedMessageCount(long expected) {
        return hasCount("locked", expected, held -> held.lockedUntil() != null);
    }

    /** Checks how many messages the dead-letter queue holds. */
    public EntityAssert hasDeadLetterMessageCount(long expected) {
        return hasCount(deadLetterQueue(), expected);
    }

    /** Checks how many messages the transfer dead-letter queue holds. */
    public EntityAssert hasTransferDeadLetterMessageCount(long expected) {
        return hasCount(transferDeadLetterQueue(), expected);
    }

    /** Goes on to the dead-letter queue. */
    public DeadLetterQueueAssert deadLetterQueue() {
        return new DeadLetterQueueAssert(viewer, path.withSubQueue(ServiceBusSubQueue.DEAD_LETTER))
                .as(info.description());
    }

    /** Goes on to the transfer dead-letter queue. */
    public DeadLetterQueueAssert transferDeadLetterQueue() {
        return new DeadLetterQueueAssert(viewer, path.withSubQueue(ServiceBusSubQueue.TRANSFER_DEAD_LETTER))
                .as(info.description());
    }

    /**
     * Goes on to the messages that ever arrived, even those that a processor has consumed: sent, scheduled or forwarded
     * to a queue, or copied to a subscription. Refused messages and dropped duplicates never arrived.
     */
    public MessagesAssert everSent() {
        return ever(path.subscription() == null ? BrokerEvent.Kind.ACCEPTED : BrokerEvent.Kind.COPIED);
    }

    /** Goes on to the messages that were ever completed. */
    public MessagesAssert everCompleted() {
        return ever(BrokerEvent.Kind.COMPLETED);
    }

    /**
     * Goes on to the messages that this ever happened to here. For dead-lettering, see {@link #deadLetterQueue}.
     *
     * @throws IllegalArgumentException if it cannot happen here, as a subscription never drops a duplicate
     */
    public MessagesAssert ever(BrokerEvent.Kind kind) {
        Place place = path.subscription() == null ? Place.QUEUE : Place.SUBSCRIPTION;
        // That event names the dead-letter queue, so asking here would always find nothing.
        return kind == BrokerEvent.Kind.DEAD_LETTERED
                ? deadLetterQueue().everDeadLettered()
                : history(place.require(kind));
    }

    private EntityAssert hasCount(DeadLetterQueueAssert subQueue, long expected) {
        subQueue.hasSize(Math.toIntExact(expected));
        return this;
    }

    private EntityAssert hasCount(String adjective, long expected, Predicate<HeldMessage> counts) {
        viewer.awaitIdle();
        List<HeldMessage> held = actual.inspect(path.toString());
        long found = held.stream().filter(counts).count();
        if (found != expected) {
            throw failureWithActualExpected(
                    found,
                    expected,
                    "Expected the %s count of '%s' to be %s, but found %s.%nThe messages are:%s%s",
                    adjective,
                    path,
                    expected,
                    found,
                    Sighting.list(held.stream().map(Sighting::of).toList()),
                    background());
        }
        return this;
    }
}
