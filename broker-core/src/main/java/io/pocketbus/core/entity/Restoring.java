package io.pocketbus.core.entity;

import io.pocketbus.core.delivery.Lifecycle;
import io.pocketbus.core.delivery.MessageEffects;
import io.pocketbus.core.delivery.MessageHolder;
import io.pocketbus.core.delivery.MessageStore;
import io.pocketbus.core.delivery.SharedContent;
import io.pocketbus.core.delivery.StoredMessage;
import io.pocketbus.core.delivery.SubQueues;
import io.pocketbus.core.delivery.Usage;
import io.pocketbus.core.journal.Effect;
import io.pocketbus.core.journal.Journal;
import io.pocketbus.core.policy.JmsEntityNames;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.Plumbing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Builds a namespace again from what storage has kept. The effects are put in place as they are, with no rule applied
 * and nothing recorded. Only {@link #finish} lets the namespace go on.
 */
public final class Restoring {
    private record Locked(MessageStore store, StoredMessage stored) {}

    private record FanOut(SharedContent first, Topic topic, long number) {}

    private final Entities entities;
    private final Context context;
    private final Map<String, Entity> byPath = new HashMap<>();
    private final IdentityHashMap<Object, SharedContent> sharedBodies = new IdentityHashMap<>();
    private final Map<FanOut, SharedContent> fanOuts = new HashMap<>();
    private final List<Locked> locked = new ArrayList<>();
    private long latestEnqueuedAt = Long.MIN_VALUE;

    public Restoring(Entities entities) {
        this.entities = entities;
        context = entities.context();
    }

    /**
     * Puts one effect in place. All entities and rules must come before the rest.
     *
     * @throws RuntimeException if the namespace's tier or budget does not allow it
     */
    public void apply(Effect effect) {
        if (effect instanceof Effect.MessageStored it) {
            restoreMessage(it);
        } else if (effect instanceof Effect.IdSeen it) {
            ((Destination) entity(it.entity())).restoreSeenId(it.key(), context.nanosAt(it.seenAt()));
        } else if (effect instanceof Effect.SessionStateSet it) {
            Objects.requireNonNull(subQueues(entity(it.entity())).main().sessions())
                    .restore(it);
        } else if (effect instanceof Effect.Numbered it) {
            Entity entity = entity(it.entity());
            (entity instanceof Topic topic
                            ? topic.partitions()
                            : subQueues(entity).partitions())
                    .restore(it);
        } else if (effect instanceof Effect.EntityPut it) {
            Entity entity = create(it);
            entity.restore(it);
            byPath.put(it.entity(), entity);
        } else if (effect instanceof Effect.RulePut it) {
            ((Subscription) entity(it.entity())).addRule(new Rule(it.rule()), null);
        } else if (effect instanceof Effect.EntityUsed it) {
            entity(it.entity()).restore(it);
        } else {
            restoreNamespace((Effect.Opened) effect);
        }
    }

    /** Starts recording, ends the locks that the last process held, and applies the expiry that is due. */
    public void finish(Journal journal) {
        context.startRecording(journal, latestEnqueuedAt);
        journal.record(Saving.opened(context));
        byPath.values().forEach(Restoring::deleteIfItEndedWithItsClient);
        // An expired message takes the rest of its session with it (TTL-9), so it goes last.
        locked.sort(Comparator.comparing(each -> each.store().hasExpired(each.stored())));
        locked.forEach(each -> Lifecycle.lockEndedWithItsProcess(each.store(), each.stored()));
        entities.receivable().forEach(subQueues -> subQueues.main().applyExpiry());
    }

    /** Temporary queues and topics, and non-durable subscriptions, do not outlive their JMS connections. */
    private static void deleteIfItEndedWithItsClient(Entity entity) {
        boolean ended = entity instanceof Subscription
                ? JmsEntityNames.isNonDurableSubscription(entity.name())
                : JmsEntityNames.isTemporary(entity.name());
        if (ended && !entity.isDeleted()) {
            entity.delete();
        }
    }

    private void restoreNamespace(Effect.Opened stored) {
        Effect.Opened wanted = Saving.opened(context);
        if (!stored.tier().equals(wanted.tier()) || stored.partitions() != wanted.partitions()) {
            throw new IllegalArgumentException("It was created as " + describe(stored) + ", and is now built as "
                    + describe(wanted) + ". Build it as before, or use another directory.");
        }
        context.restoreCreatedAt(stored.createdAt());
    }

    private static String describe(Effect.Opened namespace) {
        return namespace.tier() + (namespace.partitions() > 1 ? " with " + namespace.partitions() + " partitions" : "");
    }

    private Entity create(Effect.EntityPut it) {
        EntityPath path = EntityPath.parse(it.entity());
        return path.subscription() == null
                ? entities.create(null, it.entity(), it.options())
                : entities.create(entities.topic(path.name()), path.subscription(), it.options());
    }

    private void restoreMessage(Effect.MessageStored it) {
        Entity entity = entity(it.entity());
        MessageHolder holder = switch (it.place()) {
            case SCHEDULED -> ((Destination) entity).scheduled();
            case MAIN -> subQueues(entity).main();
            case DEAD_LETTERS -> subQueues(entity).deadLetters();
            case TRANSFER_DEAD_LETTERS -> subQueues(entity).transferDeadLetters();
        };
        StoredMessage stored = MessageEffects.restored(
                context, it.message(), it.message().isCopy() ? sharedContent(entity, it.message()) : null);
        Lifecycle.restore(holder, stored, it.status());
        if (holder instanceof MessageStore store) {
            latestEnqueuedAt = Math.max(latestEnqueuedAt, stored.enqueuedAt());
            if (it.status().locked()) {
                locked.add(new Locked(store, stored));
            }
        }
    }

    /** A body counts once against the memory budget, and once against the size of each topic that fanned it out. */
    private SharedContent sharedContent(Entity entity, Effect.Message message) {
        SharedContent first = sharedBodies.computeIfAbsent(
                Plumbing.bodyOf(message.content()),
                body -> new SharedContent(new Usage(context.memory()), message.content(), null));
        return entity instanceof Subscription subscription
                ? fanOuts.computeIfAbsent(
                        new FanOut(first, subscription.root(), message.enqueuedSequenceNumber()),
                        key -> new SharedContent(key.topic().usage(), message.content(), first))
                : first;
    }

    private Entity entity(String path) {
        return Objects.requireNonNull(byPath.get(path), path);
    }

    private static SubQueues subQueues(Entity entity) {
        return Objects.requireNonNull(entity.subQueues());
    }
}
