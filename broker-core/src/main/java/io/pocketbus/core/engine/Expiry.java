package io.pocketbus.core.engine;

import io.pocketbus.core.time.DeadlineHeap;
import io.pocketbus.core.time.Nanos;

/**
 * A store's available messages by the end of their time to live. Expiry is lazy: it is applied by a receive, and on
 * time only while one waits (TTL-5).
 */
final class Expiry extends Alarm {
    /** How many messages expire before other threads get a turn. */
    private static final int SLICE = 1024;

    private final MessageStore store;
    private final DeadlineHeap<StoredMessage> mortal = new DeadlineHeap<>();

    Expiry(MessageStore store) {
        super(store.broker);
        this.store = store;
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

    /** Expires some of what is due, and returns true if that was all. */
    boolean expireSlice() {
        for (int i = 0; i < SLICE; i++) {
            StoredMessage due = mortal.firstDueBy(broker.now);
            if (due == null) {
                return true;
            }
            store.withdraw(due);
            Lifecycle.expire(store, due);
        }
        return false;
    }

    void expireAll() {
        boolean done;
        do {
            done = expireSlice();
        } while (!done);
    }

    @Override
    void ring() {
        if (store.waiting > 0) {
            expireAll();
            arm();
        }
    }
}
