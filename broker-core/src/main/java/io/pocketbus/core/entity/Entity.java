package io.pocketbus.core.entity;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.core.delivery.MessageHolder;
import io.pocketbus.core.delivery.Sessions;
import io.pocketbus.core.delivery.SubQueues;
import io.pocketbus.core.journal.Effect;
import io.pocketbus.core.memory.Weights;
import io.pocketbus.core.policy.Names;
import io.pocketbus.core.policy.Statuses;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.core.runtime.EventDetails;
import io.pocketbus.core.runtime.Events;
import io.pocketbus.core.runtime.Timer;
import io.pocketbus.core.time.Nanos;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What queues, topics and subscriptions share: a name, settings, three times, and deletion when idle (ENT-16). */
public abstract sealed class Entity implements Events.Place permits Destination, Subscription {
    /** Why the messages of a deleted entity are gone. */
    static final String DELETED = "its entity was deleted";

    private final Context context;
    private final Entities entities;
    private final String name;
    private final Timer idleTimer;
    private long createdAt;
    private long updatedAt;
    private long accessedAt;
    private long activeAt;
    private boolean deleted;

    // Copied from the options, where each is a look-up, since every message asks for them.
    private EntityStatus status = EntityStatus.ACTIVE;
    private Duration defaultTimeToLive = EntityOptions.UNLIMITED;

    /** Null if it is never deleted. */
    private @Nullable Duration idleLimit;

    Entity(Entities entities, String name) {
        this.context = entities.context();
        this.entities = entities;
        this.name = name;
        idleTimer = new Timer(context.timers(), new IdleCheck());
        createdAt = context.now();
        updatedAt = createdAt;
        accessedAt = createdAt;
    }

    public abstract EntityOptions options();

    /** Applies settings of its own kind, which have been checked. */
    public abstract void update(EntityOptions changed);

    /** Returns the queue or topic that this entity is or belongs to. */
    public abstract Destination root();

    /** Returns its own sub-queues, or null for a topic, which has none. */
    public abstract @Nullable SubQueues subQueues();

    /** Returns where this entity's messages can be received: its own sub-queues, or those of each subscription. */
    public List<SubQueues> receivable() {
        return List.of(Objects.requireNonNull(subQueues()));
    }

    /** Tells whether something keeps the entity from idling right now (ENT-17). */
    abstract boolean isBusy();

    /** Takes the entity out of its parent, and removes all that it holds. */
    abstract void dismantle();

    public final Context context() {
        return context;
    }

    /** Returns the name as it was created. */
    public final String name() {
        return name;
    }

    public final boolean isDeleted() {
        return deleted;
    }

    /** Returns how many messages it holds back until their time. A subscription holds none. */
    public final int scheduledCount() {
        return this instanceof Destination destination ? destination.scheduled().size() : 0;
    }

    /** Returns every place where its own messages lie: among the scheduled ones, or in a sub-queue. */
    public final List<MessageHolder> holders() {
        List<MessageHolder> holders = new ArrayList<>();
        if (this instanceof Destination destination) {
            holders.add(destination.scheduled());
        }
        SubQueues own = subQueues();
        if (own != null) {
            holders.addAll(own.stores());
        }
        return holders;
    }

    /** Returns the state of each of its sessions that has one, as storage keeps it. */
    public final List<Effect> sessionStates() {
        SubQueues own = subQueues();
        Sessions sessions = own == null ? null : own.main().sessions();
        return sessions == null
                ? List.of()
                : sessions.all().stream()
                        .filter(session -> session.state() != null)
                        .map(sessions::stateOf)
                        .toList();
    }

    /** Removes the entity with all that it holds (ENT-18). */
    public final void delete() {
        deleted = true;
        idleTimer.cancel();
        context.memory().add(-Weights.DEFINITION);
        dismantle();
        context.journal().record(new Effect.EntityDeleted(path()));
        entities.definitionsChanged();
    }

    /** Notes a messaging operation (ADM-6). */
    public final void accessed() {
        accessedAt = context.now();
        keepAlive();
    }

    /** Restarts the idle time. */
    public void keepAlive() {
        activeAt = context.now();
        if (idleLimit != null && !deleted) {
            idleTimer.fireBy(Nanos.after(activeAt, idleLimit));
        }
    }

    /** Returns when the entity will be deleted if nothing uses it, or {@link Nanos#NEVER}. */
    public final long idleDeadline() {
        return idleLimit == null || isBusy() ? Nanos.NEVER : Nanos.after(activeAt, idleLimit);
    }

    /** Throws if the entity is disabled altogether or in the given way. */
    public final void requireNot(EntityStatus partlyDisabled) {
        Statuses.requireNot(partlyDisabled, status, path());
    }

    /** Returns the time to live that a message has here: the default is also the ceiling (TTL-2). */
    public final Duration timeToLive(ServiceBusMessage message, @Nullable Duration wanted) {
        Duration ceiling = defaultTimeToLive;
        if (wanted == null) {
            return ceiling;
        }
        if (wanted.compareTo(ceiling) <= 0) {
            return wanted;
        }
        if (message.timeToLive() != null) {
            context.events().emit(Kind.TIME_TO_LIVE_CUT, this, message, EventDetails.limitedBy(ceiling));
        }
        return ceiling;
    }

    final Entities entities() {
        return entities;
    }

    /** Applies the options, which have just been set or changed. */
    final void configured() {
        updatedAt = context.now();
        status = options().status();
        defaultTimeToLive = options().defaultMessageTimeToLive();
        Duration limit = options().autoDeleteOnIdle();
        idleLimit = limit.equals(EntityOptions.UNLIMITED) ? null : limit;
        keepAlive();
        entities.definitionsChanged();
        if (context.journal().isOn()) {
            context.journal().record(definition());
        }
    }

    /** Returns the entity's settings and times as storage keeps them. */
    final Effect definition() {
        return new Effect.EntityPut(path(), options(), createdAt(), updatedAt());
    }

    final void restore(Effect.EntityPut kept) {
        createdAt = context.nanosAt(kept.createdAt());
        updatedAt = context.nanosAt(kept.updatedAt());
        accessedAt = createdAt;
    }

    final void restore(Effect.EntityUsed kept) {
        accessedAt = context.nanosAt(kept.accessedAt());
        Instant idleSince = kept.idleSince();
        if (idleSince != null && idleLimit != null) {
            activeAt = context.nanosAt(idleSince);
            idleTimer.fireBy(Nanos.after(activeAt, idleLimit));
        }
    }

    final Instant idleSince() {
        return context.instantAt(activeAt);
    }

    /** Empties the sub-queues of an entity that is being deleted. Its waiting receivers get not-found. */
    final void dismantle(SubQueues subQueues) {
        subQueues.failWaiting(Names.deleted(path()));
        subQueues.clear(DELETED);
    }

    final Instant createdAt() {
        return context.instantAt(createdAt);
    }

    final Instant updatedAt() {
        return context.instantAt(updatedAt);
    }

    final Instant accessedAt() {
        return context.instantAt(accessedAt);
    }

    private final class IdleCheck implements Timer.Task {
        @Override
        public void onTimer() {
            long deadline = deadline();
            if (deadline <= context.now()) {
                delete();
            } else {
                idleTimer.fireBy(deadline);
            }
        }

        /** A busy entity needs no timer: whatever keeps it busy calls {@link #keepAlive} when it ends. */
        @Override
        public long deadline() {
            return idleDeadline();
        }
    }
}
