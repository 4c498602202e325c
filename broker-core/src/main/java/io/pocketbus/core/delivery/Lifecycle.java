package io.pocketbus.core.delivery;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.journal.Effect;
import io.pocketbus.core.memory.Weights;
import io.pocketbus.core.policy.DeadLetterReason;
import io.pocketbus.core.policy.MessageLimits;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.core.runtime.EventDetails;
import io.pocketbus.spi.Settlement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every move that a stored message makes. Each goes through {@link #move}, the one place where a state changes. */
public final class Lifecycle {
    /**
     * HotSpot inlines no method whose signature names a class that is not loaded. Without this, a namespace that has no
     * session or no topic would pay a call each time a message is asked for one: a tenth of a round trip in all.
     */
    @SuppressWarnings("UnusedVariable")
    private static final List<Class<?>> LOADED_EARLY =
            List.of(Sessions.class, Session.class, SessionHold.class, SharedContent.class);

    private Lifecycle() {}

    // Into an entity

    /** Makes a message available. Where sessions are required, one without an id is dead-lettered (SES-1, SES-2). */
    public static void enqueue(SubQueues into, StoredMessage stored) {
        MessageStore main = into.main();
        if (main.sessions() != null && stored.message().sessionId() == null) {
            deadLetter(main, stored, main.context().dialect().reasons().missingSessionId());
        } else {
            move(main, stored, MessageState.AVAILABLE);
        }
    }

    /** Holds a message back until its time (SCH-1). */
    public static void schedule(MessageHolder scheduled, StoredMessage stored) {
        move(scheduled, stored, MessageState.SCHEDULED);
        emit(Kind.SCHEDULED, scheduled, stored);
    }

    /** Puts back a message that storage has kept. If it was locked, that delivery counts, as if the lock had run out. */
    public static void restore(MessageHolder holder, StoredMessage stored, Effect.Status status) {
        stored.setDeliveryCount(status.deliveryCount());
        if (holder instanceof MessageStore store) {
            if (status.locked()) {
                countDelivery(store, stored);
            }
            move(store, stored, status.deferred() ? MessageState.DEFERRED : MessageState.AVAILABLE);
        } else {
            move(holder, stored, MessageState.SCHEDULED);
        }
    }

    /** Expires or dead-letters a message that was locked at a restart, if it must, once all are {@link #restore}d. */
    public static void lockEndedWithItsProcess(MessageStore store, StoredMessage stored) {
        if (store.messages().get(stored.sequenceNumber()) == null) {
            // It has expired with another message of its session.
            return;
        }
        store.context().journal().record(MessageEffects.changed(store, stored));
        emit(Kind.LOCK_EXPIRED, store, stored, "the namespace was restarted");
        if (store.hasExpired(stored)) {
            expire(store, stored);
        } else {
            deadLetterIfSpent(store, stored);
        }
    }

    // Out to a receiver

    /** Hands over an available or deferred message: under a lock (RCV-2), or for good (RCV-3). */
    static Snapshot deliver(MessageStore store, StoredMessage stored, Receiver receiver) {
        if (receiver.deletesOnReceipt()) {
            Snapshot last = Snapshot.ofDeleted(store, stored);
            remove(store, stored, Kind.RECEIVED_AND_DELETED, EventDetails.NONE);
            store.context().scheduler().noteProgress();
            return last;
        }
        MessageLock lock = new MessageLock(stored, receiver);
        SessionHold hold = holdOn(stored);
        if (hold == null) {
            store.locks().start(lock, store.lockNanos());
        } else {
            hold.unsettled().add(lock);
        }
        stored.setLock(lock);
        move(
                store,
                stored,
                stored.state() == MessageState.DEFERRED ? MessageState.LOCKED_DEFERRED : MessageState.LOCKED);
        emit(Kind.LOCKED, store, stored);
        return Snapshot.ofLocked(store, lock);
    }

    /** Takes back a delivery that never reached the application, as if it had not been made. */
    public static void release(Snapshot delivery) {
        MessageStore store = delivery.store();
        StoredMessage stored = delivery.stored();
        MessageLock lock = delivery.lock();
        if (lock != null && lock.isHeld()) {
            endLock(store, lock, "it was released");
            emit(Kind.RELEASED, store, stored);
            putBack(store, stored, false);
        } else if (delivery.claimForRestoring()) {
            emit(Kind.RELEASED, store, stored);
            boolean deferred = delivery.state() == ServiceBusMessageState.DEFERRED;
            move(store, stored, deferred ? MessageState.DEFERRED : MessageState.AVAILABLE);
        }
    }

    // The end of a lock

    /**
     * Makes one of the four settlements (SET-1 to SET-3, DEF-1).
     *
     * @param content the message with its modified properties, from {@link Snapshot#contentAfter}
     */
    @SuppressWarnings("ReferenceEquality") // Only modified properties make another message object.
    public static void settle(Snapshot delivery, Settlement settlement, ServiceBusMessage content) {
        MessageStore store = delivery.store();
        StoredMessage stored = delivery.stored();
        endLock(store, delivery.heldLock(), "it has already been settled");
        store.context().scheduler().noteProgress();
        if (settlement.outcome() == Settlement.Outcome.COMPLETE) {
            remove(store, stored, Kind.COMPLETED, EventDetails.NONE);
            return;
        }
        if (content != stored.message()
                && modify(store, stored, content)
                && MessageLimits.oversizedProperties(content) != null) {
            // Properties that have grown past their limit cannot stay in the entity (DLQ-12).
            deadLetter(store, stored, store.context().dialect().reasons().headerTooLarge());
        } else if (settlement.outcome() == Settlement.Outcome.ABANDON) {
            emit(Kind.ABANDONED, store, stored);
            putBack(store, stored, true);
        } else if (settlement.outcome() == Settlement.Outcome.DEFER) {
            emit(Kind.DEFERRED, store, stored);
            countDelivery(store, stored); // Deferring counts as a delivery (DEF-2).
            keepUnlessSpent(store, stored, MessageState.DEFERRED);
        } else {
            deadLetter(
                    store,
                    stored,
                    new DeadLetterReason(settlement.deadLetterReason(), settlement.deadLetterDescription()));
        }
    }

    /** Abandons a message that a rolled-back JMS transaction had received, unless its lock has ended (JMS-7). */
    public static void abandonAfterRollback(Snapshot delivery, String why) {
        MessageLock lock = delivery.lock();
        if (lock != null && lock.isHeld()) {
            MessageStore store = delivery.store();
            endLock(store, lock, "its transaction was rolled back");
            store.context().scheduler().noteProgress();
            emit(Kind.ABANDONED, store, lock.stored(), "its JMS transaction ended, because " + why);
            putBack(store, lock.stored(), true);
        }
    }

    /** Takes back a message whose lock, or whose session's, has run out. That counts as a delivery (LCK-3, SES-14). */
    static void lockExpired(MessageStore store, MessageLock lock) {
        lock.markExpired(store.context().now(), store.options().lockDuration());
        endLock(store, lock, "it expired");
        String why = lock.receiver().isClosed() ? "its receiver had been closed without settling it" : null;
        emit(Kind.LOCK_EXPIRED, store, lock.stored(), why);
        putBack(store, lock.stored(), true);
    }

    /** Takes back a message without counting a delivery (LCK-8, SES-15). */
    static void lockLost(MessageStore store, MessageLock lock, String why) {
        endLock(store, lock, why);
        emit(Kind.LOCK_LOST, store, lock.stored(), why);
        putBack(store, lock.stored(), false);
    }

    // Out of an entity

    /** Drops or dead-letters a message whose time is up (TTL-7), and the unlocked rest of its session (TTL-9). */
    static void expire(MessageStore store, StoredMessage stored) {
        Session session = stored.session();
        expireAlone(store, stored);
        if (session != null && session.hasUnlockedMessages()) {
            for (StoredMessage sibling : session.messages().toList()) {
                if (!sibling.state().isLocked()) {
                    expireAlone(store, sibling);
                }
            }
        }
    }

    /** Moves a message that nobody has locked to its entity's ordinary dead-letter queue. */
    public static void deadLetter(MessageStore from, StoredMessage stored, DeadLetterReason reason) {
        deadLetter(from, from.subQueues().deadLetters(), stored, reason);
    }

    /**
     * Moves a message that nobody has locked to either dead-letter queue, with its number, time and count (DLQ-5, DLQ-6).
     *
     * @param from the sub-queue that holds it, or that it was meant for
     */
    public static void deadLetter(MessageStore from, MessageStore to, StoredMessage stored, DeadLetterReason given) {
        Context context = from.context();
        if (stored.state() != MessageState.NOT_STORED) {
            takeOut(from, stored);
        }
        DeadLetterReason reason = context.memory().isAtCeiling() ? cut(from, given) : given;
        stored.setMessage(reason.writeOn(stored.message()));
        context.events().emit(Kind.DEAD_LETTERED, to, stored, EventDetails.deadLettered(from.path(), reason));
        String otherWording = context.events().isListening()
                ? context.dialect().otherWording(reason, from.options().maxDeliveryCount())
                : null;
        if (otherWording != null) {
            context.events()
                    .dialectsDiffer(
                            Dialect.Case.REASON_WORDING, from.subQueues().owner(), stored.message(), otherWording);
        }
        move(to, stored, MessageState.AVAILABLE);
    }

    /** Removes a message in any state, because somebody has asked for that or deleted its entity. */
    public static void purge(MessageHolder holder, StoredMessage stored, String why) {
        MessageLock lock = stored.lock();
        if (lock != null) {
            endLock((MessageStore) holder, lock, why);
        }
        remove(holder, stored, Kind.PURGED, EventDetails.because(why));
    }

    /** Removes a message that nobody has locked, and reports that as an event. */
    public static void remove(MessageHolder holder, StoredMessage stored, Kind kind, EventDetails details) {
        takeOut(holder, stored);
        holder.context().events().emit(kind, holder, stored, details);
    }

    /** Removes a message that goes on under a new number, as when it is activated or resubmitted. */
    public static void takeOut(MessageHolder holder, StoredMessage stored) {
        move(holder, stored, MessageState.NOT_STORED);
    }

    private static void move(MessageHolder holder, StoredMessage stored, MessageState to) {
        holder.context().lock().assertHeld();
        MessageState from = stored.state();
        stored.setState(to);
        if (holder.context().journal().isOn()) {
            MessageEffects.moved(holder, stored, from);
        }
        holder.moved(stored, from);
    }

    /** Ends a lock. The caller then moves the message. */
    private static void endLock(MessageStore store, MessageLock lock, String because) {
        SessionHold hold = holdOn(lock.stored());
        if (hold == null) {
            store.locks().remove(lock);
        } else {
            hold.unsettled().remove(lock);
        }
        lock.markEnded(because);
        lock.stored().setLock(null);
    }

    private static @Nullable SessionHold holdOn(StoredMessage stored) {
        Session session = stored.session();
        return session == null ? null : session.hold();
    }

    /**
     * Returns a message whose lock has ended to where it was (DEF-4), unless its time to live ran out meanwhile (TTL-6).
     *
     * @param counts whether this was a failed delivery, which adds to the count and may have been the last allowed
     */
    private static void putBack(MessageStore store, StoredMessage stored, boolean counts) {
        MessageState before = stored.state() == MessageState.LOCKED ? MessageState.AVAILABLE : MessageState.DEFERRED;
        if (counts) {
            countDelivery(store, stored);
        }
        if (store.hasExpired(stored)) {
            expire(store, stored);
        } else if (counts) {
            keepUnlessSpent(store, stored, before);
        } else {
            move(store, stored, before);
        }
    }

    /** Nothing counts in a dead-letter queue (DLQ-5). */
    private static void countDelivery(MessageStore store, StoredMessage stored) {
        if (!store.isDeadLetterQueue()) {
            stored.setDeliveryCount(stored.deliveryCount() + 1);
        }
    }

    private static void keepUnlessSpent(MessageStore store, StoredMessage stored, MessageState kept) {
        if (!deadLetterIfSpent(store, stored)) {
            move(store, stored, kept);
        }
    }

    /** A message whose last allowed delivery has failed is dead-lettered at once (LCK-5). */
    private static boolean deadLetterIfSpent(MessageStore store, StoredMessage stored) {
        int limit = store.options().maxDeliveryCount();
        boolean spent = !store.isDeadLetterQueue() && stored.deliveryCount() >= limit;
        if (spent) {
            deadLetter(store, stored, store.context().dialect().reasons().tooManyDeliveries(limit));
        }
        return spent;
    }

    private static void expireAlone(MessageStore store, StoredMessage stored) {
        if (store.options().deadLetteringOnMessageExpiration()) {
            deadLetter(store, stored, store.context().dialect().reasons().expired());
        } else {
            String why = store.hasExpired(stored) ? null : "another message of its session expired";
            remove(store, stored, Kind.EXPIRED, EventDetails.because(why));
        }
    }

    /** Gives a message its modified properties (SET-4), and tells whether it did: at the memory ceiling it cannot grow. */
    private static boolean modify(MessageStore store, StoredMessage stored, ServiceBusMessage changed) {
        if (store.context().memory().isAtCeiling()
                && Weights.withoutBody(changed) > Weights.withoutBody(stored.message())) {
            warnOfCeiling(store, "settled without the properties that were to be added");
            return false;
        }
        store.usage().count(stored.message(), stored.shared(), -1);
        ServiceBusMessage before = stored.message();
        stored.setMessage(changed);
        MessageEffects.modified(store, stored, before);
        store.usage().count(changed, stored.shared(), 1);
        return true;
    }

    private static DeadLetterReason cut(MessageStore store, DeadLetterReason reason) {
        DeadLetterReason shorter = reason.shortened();
        if (!shorter.equals(reason)) {
            warnOfCeiling(store, "dead-lettered with its reason or description cut short");
        }
        return shorter;
    }

    private static void warnOfCeiling(MessageStore store, String loss) {
        store.context()
                .warnings()
                .warn(
                        store.path() + loss,
                        () -> "A message of '" + store.path() + "' was " + loss
                                + ", because the memory budget is overdrawn by a quarter. Receive messages, dead letters included, or raise the budget.");
    }

    private static void emit(Kind kind, MessageHolder holder, StoredMessage stored) {
        holder.context().events().emit(kind, holder, stored);
    }

    private static void emit(Kind kind, MessageHolder holder, StoredMessage stored, @Nullable String why) {
        holder.context().events().emit(kind, holder, stored, EventDetails.because(why));
    }
}
