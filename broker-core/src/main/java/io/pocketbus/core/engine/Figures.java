package io.pocketbus.core.engine;

import io.pocketbus.core.EntityFigures;
import io.pocketbus.core.delivery.MessageStore;
import io.pocketbus.core.delivery.Partitions;
import io.pocketbus.core.delivery.StoredMessage;
import io.pocketbus.core.delivery.SubQueues;
import io.pocketbus.core.entity.Entities;
import io.pocketbus.core.entity.Entity;
import java.time.Duration;
import java.util.List;

/** Works out {@link EntityFigures}, inside an operation. Its cost does not grow with the messages. */
public final class Figures {
    private Figures() {}

    /** Returns those of every queue, topic and subscription, in order of path. */
    public static List<EntityFigures> ofAll(Entities entities) {
        return entities.withSubscriptions().stream().map(Figures::of).toList();
    }

    /** Returns those of the entities that hold any message. */
    static List<EntityFigures> ofNonEmpty(Entities entities) {
        return ofAll(entities).stream()
                .filter(entity -> entity.unfinished() + entity.deadLettered() > 0)
                .toList();
    }

    /** Returns those of a queue, topic or subscription. */
    public static EntityFigures of(Entity entity) {
        long scheduled = entity.scheduledCount();
        SubQueues subQueues = entity.subQueues();
        if (subQueues == null) {
            return new EntityFigures(entity.path(), 0, 0, 0, scheduled, 0, Duration.ZERO, 0, null);
        }
        MessageStore main = subQueues.main();
        return new EntityFigures(
                entity.path(),
                main.availableCount(),
                main.lockedCount(),
                main.deferredCount(),
                scheduled,
                subQueues.totalCount() - main.size(),
                oldestAge(main),
                main.consumerCount(),
                subQueues.lastError());
    }

    /** Each partition's first message is its oldest. */
    private static Duration oldestAge(MessageStore store) {
        long now = store.context().now();
        long oldest = now;
        StoredMessage first = store.messages().first();
        while (first != null) {
            oldest = Math.min(oldest, first.enqueuedAt());
            first = store.messages().ceiling(Partitions.firstNumberAfter(Partitions.of(first.sequenceNumber())));
        }
        return Duration.ofNanos(now - oldest);
    }
}
