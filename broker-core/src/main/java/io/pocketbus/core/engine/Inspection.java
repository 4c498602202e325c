package io.pocketbus.core.engine;

import io.pocketbus.core.HeldMessage;
import io.pocketbus.spi.EntityPath;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Looks at stored messages without locking, expiring or keeping alive anything, whatever the entity's status. */
public final class Inspection {
    private final Broker broker;

    Inspection(Broker broker) {
        this.broker = broker;
    }

    /** Returns what the path holds, scheduled messages included, in sequence order. */
    public List<HeldMessage> at(EntityPath path) {
        List<HeldMessage> found = broker.collect(path.name(), held -> {
            Entity entity = broker.entities.entity(path);
            if (!(entity instanceof Topic) || path.subQueue() != null) {
                addStored(broker.entities.store(path), stored -> true, held);
            }
            if (path.subQueue() == null && entity instanceof Destination destination) {
                addScheduled(destination, stored -> true, held);
            }
        });
        found.sort(Comparator.comparingLong(HeldMessage::sequenceNumber));
        return found;
    }

    /** Returns every copy of a message. This reads the whole namespace, as no index by id is worth its keep. */
    public List<HeldMessage> withId(String messageId) {
        Predicate<StoredMessage> wanted = stored -> stored.message.messageId().equals(messageId);
        // A list for each entity, as their chores take turns.
        List<List<HeldMessage>> found = broker.collect(Broker.EVERY_ENTITY, lists -> {
            for (Destination destination : broker.entities.all()) {
                List<HeldMessage> held = new ArrayList<>();
                lists.add(held);
                addScheduled(destination, wanted, held);
                for (Mailbox mailbox : destination.mailboxes()) {
                    mailbox.stores().forEach(store -> addStored(store, wanted, held));
                }
            }
        });
        return found.stream().flatMap(List::stream).toList();
    }

    private void addScheduled(Destination at, Predicate<StoredMessage> wanted, List<HeldMessage> held) {
        at.scheduled.visit(adding(at, false, wanted, held));
    }

    private void addStored(MessageStore at, Predicate<StoredMessage> wanted, List<HeldMessage> held) {
        at.visit(adding(at, at.expiry != null, wanted, held));
    }

    private Consumer<StoredMessage> adding(
            Events.Place place, boolean mortal, Predicate<StoredMessage> wanted, List<HeldMessage> held) {
        return stored -> {
            if (wanted.test(stored)) {
                held.add(view(place, stored, mortal));
            }
        };
    }

    private HeldMessage view(Events.Place place, StoredMessage stored, boolean mortal) {
        Instant enqueued = broker.timeline.instantAt(stored.enqueuedAt);
        return new HeldMessage(
                place.path(),
                stored.message,
                stored.sequenceNumber,
                stored.state,
                stored.deliveryCount,
                enqueued,
                Expiry.instant(stored.message, stored.state, enqueued, stored.timeToLive),
                lockedUntil(stored.lock),
                mortal && stored.lock == null && stored.hasExpired(broker.now));
    }

    private @Nullable Instant lockedUntil(@Nullable MessageLock lock) {
        if (lock == null) {
            return null;
        }
        return lock.receiver.hold == null ? broker.timeline.instantAt(lock.until) : lock.receiver.hold.lockedUntil();
    }
}
