package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.EntityPath;
import java.util.List;
import java.util.function.Predicate;

/** Operations on a namespace that Azure does not offer. */
public final class Maintenance {
    private static final int MOVES_BETWEEN_PAUSES = 256;

    private final Broker broker;

    Maintenance(Broker broker) {
        this.broker = broker;
    }

    /** Forgets everything but the entities. Numbering goes on, so old lock tokens and peek cursors stay harmless. */
    public void reset() {
        String why = "the namespace was reset";
        broker.run(() -> {
            // Every entity has to wait for this, so slices would gain nothing.
            broker.slice.lift();
            for (EngineTransaction transaction : List.copyOf(broker.transactions)) {
                transaction.abort(why);
            }
            for (Destination destination : broker.entities.all()) {
                destination.clearIntake(why);
                destination.mailboxes().forEach(mailbox -> mailbox.clear(why));
            }
            broker.events.reset();
        });
    }

    /** Removes the messages at the path, or in a topic's subscriptions, with the scheduled ones; returns how many. */
    public long purge(EntityPath path) {
        String why = "it was purged";
        return broker.call(path.name(), () -> {
            Entity entity = broker.entities.entity(path);
            long count = 0;
            if (path.subQueue() == null && entity instanceof Destination destination) {
                count += destination.scheduled.clear(why);
            }
            for (Mailbox mailbox : entity.mailboxes()) {
                count += mailbox.store(path.subQueue()).purge(why);
            }
            return count;
        });
    }

    /** Takes away every message and session lock of the entity, as a service update does (LCK-8). */
    public void loseLocks(EntityPath path, String why) {
        broker.run(path.name(), () -> {
            for (Mailbox mailbox : broker.entities.entity(path).mailboxes()) {
                mailbox.loseLocks(why);
            }
        });
    }

    /** Returns the heap that the namespace is reckoned to hold. */
    public long memoryUsed() {
        return broker.call(broker.memory::used);
    }

    /**
     * Moves the chosen dead letters that nobody has locked back to their entity, as new messages (DLQ-14), and returns
     * how many. They bypass duplicate detection, which would drop them, and a topic's rules, which would double them.
     */
    public long resubmitDeadLetters(EntityPath path, Predicate<ServiceBusMessage> chosen) {
        EntityPath source = path.subQueue() == null ? path.withSubQueue(ServiceBusSubQueue.DEAD_LETTER) : path;
        List<Snapshot> deadLetters = broker.collect(path.name(), found -> {
            MessageStore store = broker.entities.store(source);
            store.visit(stored -> found.add(Snapshot.ofPeeked(store, stored)));
        });
        // The predicate is the user's code, so it runs outside the lock, and before anything has moved.
        long moved = 0;
        long tried = 0;
        for (Snapshot deadLetter :
                deadLetters.stream().filter(dead -> chosen.test(dead.message())).toList()) {
            String scope = deadLetter.stored.journey.undeliveredTo() == null ? path.name() : Broker.EVERY_ENTITY;
            moved += broker.call(scope, () -> resubmit(deadLetter.store, deadLetter.stored)) ? 1 : 0;
            if (++tried % MOVES_BETWEEN_PAUSES == 0) {
                broker.giveWay();
            }
        }
        return moved;
    }

    private boolean resubmit(MessageStore store, StoredMessage dead) {
        if (dead.lock != null || !dead.equals(store.messages.get(dead.sequenceNumber))) {
            return false;
        }
        Mailbox mailbox = store.mailbox;
        ServiceBusMessage message = Delivery.withoutDeadLetterData(dead.message);
        Entity entity = mailbox.entity;
        store.removeUnlocked(dead);
        String target = dead.journey.undeliveredTo();
        if (target != null) {
            broker.events.emit(Kind.RESUBMITTED, entity, dead, target);
            broker.forwarder.sendVia(mailbox, target, message, Destination.NO_NUMBER);
            return true;
        }
        StoredMessage fresh = new StoredMessage(
                message,
                mailbox.partitions.nextNumber(Partitions.of(dead.sequenceNumber)),
                broker.now,
                entity.timeToLive(message, entity.root().timeToLive(message, message.timeToLive())),
                Journey.DIRECT);
        broker.events.emit(Kind.RESUBMITTED, entity, fresh);
        mailbox.arrive(fresh);
        return true;
    }
}
