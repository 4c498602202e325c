package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.core.time.DeadlineHeap;
import io.pocketbus.core.time.Nanos;
import java.time.Duration;
import java.time.Instant;

/**
 * A store's available messages by the end of their time to live. Expiry is lazy: it is applied by a receive, and on
 * time only while one waits (TTL-5).
 */
final class Expiry extends Alarm {

    /** The end of the year 9999, which is Azure's "never". */
    private static final Instant LAST_INSTANT = Instant.ofEpochSecond(253_402_300_799L, 999_999_900);

    private final MessageStore store;
    private final DeadlineHeap<StoredMessage> mortal = new DeadlineHeap<>();

    Expiry(MessageStore store) {
        super(store.broker);
        this.store = store;
    }

    /** Returns the {@code expiresAt} that a message shows. A scheduled one counts from its time (TTL-1, TTL-8). */
    static Instant instant(
            ServiceBusMessage message, ServiceBusMessageState state, Instant enqueued, Duration timeToLive) {
        Instant scheduled = state == ServiceBusMessageState.SCHEDULED ? message.scheduledEnqueueTime() : null;
        Instant start = scheduled == null ? enqueued : scheduled;
        return start.isAfter(LAST_INSTANT.minus(timeToLive)) ? LAST_INSTANT : start.plus(timeToLive);
    }

    void watch(StoredMessage stored) {
        if (stored.expiresAt != Nanos.NEVER) {
            mortal.add(stored, stored.expiresAt);
            arm();
        }
    }

    void forget(StoredMessage stored) {
        mortal.remove(stored);
    }

    void arm() {
        if (store.waiting > 0) {
            ringBy(mortal.firstDeadline());
        }
    }

    /** Expires what is due, as a {@link Chore}, and tells whether anything was. */
    boolean apply() {
        if (mortal.firstDeadline() > broker.now) {
            return false;
        }
        Chore.start(root(), () -> mortal.firstDueBy(broker.now), due -> {
            store.withdraw(due);
            Lifecycle.expire(store, due);
        });
        return true;
    }

    @Override
    Destination root() {
        return store.root();
    }

    @Override
    void ring() {
        if (store.waiting > 0) {
            apply();
            arm();
        }
    }
}
