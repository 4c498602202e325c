package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.admin.ReceivableOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The receiving side of a queue or subscription: its messages and its two dead-letter queues (ENT-1, DLQ-1). */
final class Mailbox {
    static final String DELETED = "its entity was deleted";

    final Broker broker;
    final Entity entity;
    final Storage storage;
    final Partitions partitions;
    final MessageStore main;
    final MessageStore deadLetters;
    final MessageStore transferDeadLetters;
    ReceivableOptions options;
    /** The lock duration in the unit that every delivery needs. */
    long lockNanos;

    Mailbox(Entity entity, Storage storage, Partitions partitions, ReceivableOptions options) {
        this.broker = entity.broker;
        this.entity = entity;
        this.storage = storage;
        this.partitions = partitions;
        this.options = options;
        lockNanos = options.lockDuration().toNanos();
        main = new MessageStore(this, null, options.requiresSession());
        deadLetters = new MessageStore(this, ServiceBusSubQueue.DEAD_LETTER, false);
        transferDeadLetters = new MessageStore(this, ServiceBusSubQueue.TRANSFER_DEAD_LETTER, false);
    }

    MessageStore store(@Nullable ServiceBusSubQueue subQueue) {
        if (subQueue == null) {
            return main;
        }
        return subQueue == ServiceBusSubQueue.DEAD_LETTER ? deadLetters : transferDeadLetters;
    }

    List<MessageStore> stores() {
        return List.of(main, deadLetters, transferDeadLetters);
    }

    /** Takes in a message that has just been enqueued. */
    void arrive(StoredMessage stored) {
        if (main.sessions != null && stored.message.sessionId() == null) {
            deadLetters.addDeadLetter(stored, broker.dialect.missingSessionId()); // SES-1, SES-2
            if (entity instanceof Queue) {
                broker.dialect.noteMissingSessionId(entity, stored.message);
            }
        } else {
            main.add(stored);
        }
    }

    /** Applies new settings. Azure may drop the entity's locks then, so here it always does (LCK-8). */
    void update(ReceivableOptions changed) {
        options = changed;
        lockNanos = changed.lockDuration().toNanos();
        for (MessageStore store : stores()) {
            try {
                store.requireReadable();
            } catch (ServiceBusException refusal) {
                store.failWaiters(null, refusal);
            }
            store.loseLocks(null, "the entity's settings were changed");
            broker.forwarder.review(store);
        }
    }

    void delete() {
        failWaiters(Names.deleted(entity.path()));
        clear(DELETED);
    }

    /** Forgets all messages, locks and session state. */
    void clear(String why) {
        for (MessageStore store : stores()) {
            store.purge(why);
            broker.forwarder.forget(store);
        }
        if (main.sessions != null) {
            main.sessions.clear(why);
        }
    }

    void loseLocks(String why) {
        for (MessageStore store : stores()) {
            store.loseLocks(null, why);
        }
    }

    void failWaiters(RuntimeException failure) {
        for (MessageStore store : stores()) {
            store.failWaiters(null, failure);
        }
    }

    boolean hasWaiters() {
        return main.waiting + deadLetters.waiting + transferDeadLetters.waiting > 0;
    }

    boolean isBusy() {
        return hasWaiters() || options.forwardTo() != null;
    }

    /** Locked, deferred and expired messages count as active until they leave (ADM-2). */
    long activeCount() {
        return main.size() - transferCount();
    }

    long transferCount() {
        return options.forwardTo() == null ? 0 : main.lane.available.size();
    }

    long totalCount() {
        return (long) main.size() + deadLetters.size() + transferDeadLetters.size();
    }
}
