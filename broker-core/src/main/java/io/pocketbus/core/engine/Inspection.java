package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.core.EntityFigures;
import io.pocketbus.core.HeldMessage;
import io.pocketbus.core.delivery.MessageHolder;
import io.pocketbus.core.delivery.MessageStore;
import io.pocketbus.core.delivery.StoredMessage;
import io.pocketbus.core.entity.Entity;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.spi.EntityPath;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/** Looks at stored messages without locking, expiring or keeping alive anything, whatever the entity's status. */
public final class Inspection {
    private final Namespace namespace;

    Inspection(Namespace namespace) {
        this.namespace = namespace;
    }

    /** Returns what the path holds, scheduled messages included, in sequence order. */
    public List<HeldMessage> at(EntityPath path) {
        List<HeldMessage> found = new ArrayList<>();
        namespace.operations().run(() -> add(namespace.entities().holdersAt(path), message -> true, found));
        found.sort(Comparator.comparingLong(HeldMessage::sequenceNumber));
        return found;
    }

    /**
     * Returns every copy of the wanted messages. This reads the whole namespace, as no index by id is worth its keep.
     *
     * @param wanted runs under the lock, so it must not be a user's code
     */
    public List<HeldMessage> everywhere(Predicate<ServiceBusMessage> wanted) {
        List<HeldMessage> found = new ArrayList<>();
        namespace.operations().run(() -> {
            for (Entity entity : namespace.entities().withSubscriptions()) {
                add(entity.holders(), wanted, found);
            }
        });
        return found;
    }

    /** Returns the figures of a queue, topic or subscription. */
    public EntityFigures figures(EntityPath path) {
        if (path.subQueue() != null) {
            throw new IllegalArgumentException(
                    "'" + path + "' has no figures of its own. Its messages are counted as deadLettered in those of '"
                            + path.withSubQueue(null) + "'.");
        }
        return namespace.operations().call(() -> Figures.of(namespace.entities().entity(path)));
    }

    /** Returns the figures of every entity, as of one instant. */
    public List<EntityFigures> figures() {
        return namespace.operations().call(() -> Figures.ofAll(namespace.entities()));
    }

    /** Returns a message as its holder has it now. */
    static HeldMessage view(MessageHolder holder, StoredMessage stored) {
        Context context = holder.context();
        Instant enqueued = context.instantAt(stored.enqueuedAt());
        ServiceBusMessageState state = stored.state().shown();
        boolean locked = stored.state().isLocked();
        return new HeldMessage(
                holder.path(),
                stored.message(),
                stored.sequenceNumber(),
                state,
                stored.deliveryCount(),
                enqueued,
                StoredMessage.shownExpiry(stored.message(), state, enqueued, stored.timeToLive()),
                locked ? context.instantAt(stored.lockedUntil()) : null,
                !locked && holder instanceof MessageStore store && store.hasExpired(stored));
    }

    private static void add(List<MessageHolder> holders, Predicate<ServiceBusMessage> wanted, List<HeldMessage> found) {
        for (MessageHolder holder : holders) {
            for (StoredMessage stored : holder.messages().toList()) {
                if (wanted.test(stored.message())) {
                    found.add(view(holder, stored));
                }
            }
        }
    }
}
