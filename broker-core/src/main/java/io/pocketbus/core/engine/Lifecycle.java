package io.pocketbus.core.engine;

import io.pocketbus.MessageSizeExceededException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.Settlement;
import java.util.List;

/** Every move that a stored message makes, from its delivery to its end. */
final class Lifecycle {
    private Lifecycle() {}

    /** Hands over a message that is no longer on offer: under a lock, or for good (RCV-2, RCV-3). */
    static Delivery deliver(MessageStore store, StoredMessage stored, EngineReceiver receiver) {
        if (receiver.deletesOnReceipt) {
            store.remove(stored);
            store.broker.scheduler.noteProgress();
            store.broker.events.emit(Kind.RECEIVED_AND_DELETED, store, stored);
            return Snapshot.ofDeleted(store, stored);
        }
        MessageLock lock = receiver.hold == null ? store.lock(stored, receiver) : receiver.hold.lock(stored);
        store.broker.events.emit(Kind.LOCKED, store, stored);
        return Snapshot.ofLocked(lock);
    }

    /** Takes back deliveries that never reached the application, as if they had not been made. */
    static void release(List<Delivery> deliveries) {
        for (Delivery delivery : deliveries) {
            Snapshot snapshot = (Snapshot) delivery;
            MessageStore store = snapshot.store;
            if (snapshot.lock != null && snapshot.lock.isHeld()) {
                snapshot.lock.end("it was released");
                store.broker.events.emit(Kind.RELEASED, store, snapshot.stored);
                putBack(store, snapshot.stored, false);
            } else if (snapshot.claimForRestoring()) {
                store.broker.events.emit(Kind.RELEASED, store, snapshot.stored);
                store.add(snapshot.stored);
            }
        }
    }

    /** Throws if the settlement cannot be made, and otherwise returns the message as it will be (SET-4). */
    static ServiceBusMessage checkSettlement(MessageLock lock, Settlement settlement) {
        ServiceBusMessage message = lock.stored.message;
        if (lock.store.isDeadLetterQueue() && settlement.outcome() == Settlement.Outcome.DEAD_LETTER) {
            throw ServiceBusException.notAllowed("A message in '" + lock.store.path() + "' cannot be dead-lettered"
                    + " again. Complete it to remove it, or abandon it to leave it there."); // DLQ-3
        }
        if (settlement.propertiesToModify().isEmpty()) {
            return message;
        }
        ServiceBusMessage changed = message.toBuilder()
                .applicationProperties(settlement.propertiesToModify())
                .build();
        String oversized = lock.store.isDeadLetterQueue() ? Admission.oversizedProperties(changed) : null;
        if (oversized != null) {
            throw new MessageSizeExceededException(oversized + " Modify fewer or smaller properties.");
        }
        return changed;
    }

    /** Makes a settlement that {@link #checkSettlement} has allowed (SET-1 to SET-3, DEF-1). */
    @SuppressWarnings("ReferenceEquality") // Only modified properties make another message object.
    static void settle(MessageLock lock, Settlement settlement, ServiceBusMessage content) {
        MessageStore store = lock.store;
        StoredMessage stored = lock.stored;
        Events events = store.broker.events;
        lock.end("it has already been settled");
        store.broker.scheduler.noteProgress();
        if (content != stored.message) {
            store.replaceContent(stored, content);
            if (settlement.outcome() != Settlement.Outcome.COMPLETE && Admission.oversizedProperties(content) != null) {
                deadLetter(store, stored, store.broker.dialect.headerTooLarge()); // DLQ-12
                return;
            }
        }
        switch (settlement.outcome()) {
            case COMPLETE -> {
                store.remove(stored);
                events.emit(Kind.COMPLETED, store, stored);
            }
            case ABANDON -> {
                events.emit(Kind.ABANDONED, store, stored);
                putBack(store, stored, true);
            }
            case DEFER -> {
                events.emit(Kind.DEFERRED, store, stored);
                stored.state = ServiceBusMessageState.DEFERRED;
                countDelivery(store, stored); // DEF-2
                deadLetterIfSpent(store, stored);
            }
            case DEAD_LETTER ->
                deadLetter(
                        store,
                        stored,
                        new DeadLetterReason(settlement.deadLetterReason(), settlement.deadLetterDescription()));
        }
    }

    /** Takes back a message whose lock has run out, which counts as a delivery (LCK-3, LCK-9, SES-14). */
    static void lockExpired(MessageLock lock) {
        lock.store.broker.events.emit(
                Kind.LOCK_EXPIRED,
                lock.store,
                lock.stored,
                lock.receiver.closed ? "its receiver had been closed without settling it" : null);
        putBack(lock.store, lock.stored, true);
    }

    /** Takes back a message without counting a delivery (LCK-8, SES-15). */
    static void lockLost(MessageLock lock, String why) {
        lock.store.broker.events.emit(Kind.LOCK_LOST, lock.store, lock.stored, why);
        putBack(lock.store, lock.stored, false);
    }

    /** Drops or dead-letters a message that is not on offer, and with it the rest of its session (TTL-7, TTL-9). */
    static void expire(MessageStore store, StoredMessage stored) {
        Session session = stored.session;
        expireAlone(store, stored, false);
        if (session != null && session.hasUnlockedMessages()) {
            Chore.start(store.root(), session.messages.cursor(), sibling -> {
                if (sibling.lock == null) {
                    if (sibling.isAvailable()) {
                        store.withdraw(sibling);
                    }
                    expireAlone(store, sibling, !sibling.hasExpired(store.broker.now));
                }
            });
        }
    }

    /** Returns an unlocked message to where it was, unless its time or its deliveries have run out (TTL-6, DEF-4). */
    private static void putBack(MessageStore store, StoredMessage stored, boolean counts) {
        if (counts) {
            countDelivery(store, stored);
        }
        if (store.expiry != null && stored.hasExpired(store.broker.now)) {
            expire(store, stored);
        } else if (!(counts && deadLetterIfSpent(store, stored)) && stored.isAvailable()) {
            store.offer(stored);
        }
    }

    /** Nothing counts in a dead-letter queue (DLQ-5). */
    private static void countDelivery(MessageStore store, StoredMessage stored) {
        if (!store.isDeadLetterQueue()) {
            stored.deliveryCount++;
        }
    }

    /** LCK-5 */
    private static boolean deadLetterIfSpent(MessageStore store, StoredMessage stored) {
        int limit = store.mailbox.options.maxDeliveryCount();
        if (store.isDeadLetterQueue() || stored.deliveryCount < limit) {
            return false;
        }
        deadLetter(store, stored, store.broker.dialect.tooManyDeliveries(limit));
        return true;
    }

    private static void expireAlone(MessageStore store, StoredMessage stored, boolean withSession) {
        if (store.mailbox.options.deadLetteringOnMessageExpiration()) {
            deadLetter(store, stored, store.broker.dialect.expired());
        } else {
            store.remove(stored);
            store.broker.events.emit(
                    Kind.EXPIRED, store, stored, withSession ? "another message of its session expired" : null);
        }
    }

    private static void deadLetter(MessageStore store, StoredMessage stored, DeadLetterReason reason) {
        store.remove(stored);
        store.mailbox.deadLetters.addDeadLetter(stored, reason);
    }
}
