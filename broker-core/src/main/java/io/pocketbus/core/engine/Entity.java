package io.pocketbus.core.engine;

import io.pocketbus.MessagingEntityDisabledException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.core.time.Nanos;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What queues, topics and subscriptions share. The alarm is the one that deletes an idle entity (ENT-16). */
abstract sealed class Entity extends Alarm implements Events.Place permits Destination, Subscription {
    final String name;
    boolean deleted;

    private final long createdAt;
    private long updatedAt;
    private long accessedAt;
    private long activeAt;
    /** Null if it is never deleted. Kept apart from the options, as every message asks. */
    private @Nullable Duration idleLimit;

    Entity(Broker broker, String name) {
        super(broker);
        this.name = name;
        createdAt = broker.now;
        updatedAt = createdAt;
        accessedAt = createdAt;
    }

    abstract EntityOptions options();

    /** Returns the queue or topic that this entity is or belongs to. */
    @Override
    abstract Destination root();

    /** Returns where this entity's messages can be received: one mailbox, or one for each subscription. */
    abstract List<Mailbox> mailboxes();

    /** Tells whether something keeps the entity from idling right now (ENT-17). */
    abstract boolean isBusy();

    /** Removes the entity with all that it holds (ENT-18). */
    abstract void delete();

    /** Notes a messaging operation (ADM-6). */
    final void accessed() {
        accessedAt = broker.now;
        keepAlive();
    }

    /** Applies the options, which have just been set or changed. */
    final void configured() {
        updatedAt = broker.now;
        broker.forwarder.forgetLinks();
        Duration limit = options().autoDeleteOnIdle();
        idleLimit = limit.equals(EntityOptions.UNLIMITED) ? null : limit;
        keepAlive();
    }

    void keepAlive() {
        activeAt = broker.now;
        if (idleLimit != null && !deleted) {
            ringBy(Nanos.after(activeAt, idleLimit));
        }
    }

    @Override
    final void ring() {
        // A busy entity needs no alarm: whatever keeps it busy calls keepAlive when it ends.
        if (idleLimit == null || isBusy()) {
            return;
        }
        if (isPastIdleLimit()) {
            delete();
        } else {
            ringBy(Nanos.after(activeAt, idleLimit));
        }
    }

    final boolean isPastIdleLimit() {
        return !deleted && idleLimit != null && Nanos.after(activeAt, idleLimit) <= broker.now;
    }

    final void markDeleted() {
        deleted = true;
        silence();
        broker.memory.add(-Storage.DEFINITION_WEIGHT);
    }

    /** Tells whether the entity is disabled altogether or in the given way (ENT-13 to ENT-15). */
    final boolean is(EntityStatus partlyDisabled) {
        EntityStatus status = options().status();
        return status == partlyDisabled || status == EntityStatus.DISABLED;
    }

    final void requireNot(EntityStatus partlyDisabled) {
        if (is(partlyDisabled)) {
            throw new MessagingEntityDisabledException("The entity '" + path() + "' has the status "
                    + options().status() + ". Update it to EntityStatus.ACTIVE; its messages are kept meanwhile.");
        }
    }

    /** Returns the time to live that a message has here: the default is also the ceiling (TTL-2). */
    final Duration timeToLive(ServiceBusMessage message, @Nullable Duration wanted) {
        Duration ceiling = options().defaultMessageTimeToLive();
        if (wanted == null) {
            return ceiling;
        }
        if (wanted.compareTo(ceiling) <= 0) {
            return wanted;
        }
        if (message.timeToLive() != null) {
            broker.events.emit(Kind.TIME_TO_LIVE_CUT, this, message, ceiling);
        }
        return ceiling;
    }

    final Instant createdAt() {
        return broker.timeline.instantAt(createdAt);
    }

    final Instant updatedAt() {
        return broker.timeline.instantAt(updatedAt);
    }

    final Instant accessedAt() {
        return broker.timeline.instantAt(accessedAt);
    }
}
