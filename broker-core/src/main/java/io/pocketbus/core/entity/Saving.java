package io.pocketbus.core.entity;

import io.pocketbus.core.delivery.MessageEffects;
import io.pocketbus.core.delivery.MessageHolder;
import io.pocketbus.core.journal.Effect;
import io.pocketbus.core.runtime.Context;
import java.util.ArrayList;
import java.util.List;

/** Describes a namespace to storage, as the effects from which {@link Restoring} builds it again. */
public final class Saving {
    private Saving() {}

    /** Returns the whole state, for a snapshot. Its messages are referred to, not copied. */
    public static List<Effect> state(Entities entities) {
        List<Effect> effects = new ArrayList<>();
        effects.add(opened(entities.context()));
        for (Entity entity : entities.withSubscriptions()) {
            effects.add(entity.definition());
            if (entity instanceof Destination destination) {
                destination.partitions().describe(effects);
                destination.describeDuplicateHistory(effects);
            } else if (entity instanceof Subscription subscription) {
                subscription.subQueues().partitions().describe(effects);
                subscription.rules().forEach(rule -> effects.add(new Effect.RulePut(entity.path(), rule.properties())));
            }
            effects.addAll(entity.sessionStates());
            for (MessageHolder holder : entity.holders()) {
                holder.messages().toList().forEach(stored -> effects.add(MessageEffects.stored(holder, stored)));
            }
            effects.add(new Effect.EntityUsed(entity.path(), entity.accessedAt(), null));
        }
        return effects;
    }

    /** Records, as the namespace closes, when each entity was last used. */
    public static void recordUse(Entities entities) {
        for (Entity entity : entities.withSubscriptions()) {
            entities.context()
                    .journal()
                    .record(new Effect.EntityUsed(entity.path(), entity.accessedAt(), entity.idleSince()));
        }
    }

    static Effect.Opened opened(Context context) {
        return new Effect.Opened(context.tier().label(), context.tier().namespacePartitions(), context.createdAt());
    }
}
