package io.pocketbus.core.delivery;

import io.pocketbus.core.collect.DeadlineHeap;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.core.runtime.Timer;
import io.pocketbus.core.time.Nanos;
import java.util.List;

/**
 * A sub-queue's available messages by the end of their time to live. Expiry is lazy (TTL-5): it is applied by a
 * receive, on time only while one waits, and when memory is short.
 */
final class Expiry implements Timer.Task {
    private final Context context;
    private final MessageStore store;
    private final DeadlineHeap<StoredMessage> mortal = new DeadlineHeap<>();
    private final Timer whileSomebodyWaits;
    private final Timer whenMemoryIsShort;

    Expiry(MessageStore store) {
        this.context = store.context();
        this.store = store;
        whileSomebodyWaits = new Timer(context.timers(), this);
        whenMemoryIsShort = new Timer(context.memorySavers(), new MemorySaver());
    }

    void watch(StoredMessage stored) {
        if (stored.expiresAt() != Nanos.NEVER) {
            mortal.add(stored, stored.expiresAt());
            whenMemoryIsShort.fireBy(stored.expiresAt());
            armIfSomebodyWaits();
        }
    }

    void forget(StoredMessage stored) {
        mortal.remove(stored);
    }

    void armIfSomebodyWaits() {
        if (store.hasWaitingCalls()) {
            whileSomebodyWaits.fireBy(mortal.firstDeadline());
        }
    }

    /** Expires what is due, and tells whether anything was. */
    boolean apply() {
        boolean any = false;
        for (StoredMessage due = mortal.firstDueBy(context.now());
                due != null;
                due = mortal.firstDueBy(context.now())) {
            Lifecycle.expire(store, due);
            any = true;
        }
        return any;
    }

    /** Returns the available messages whose time to live will end soonest. */
    List<StoredMessage> next(int maxCount) {
        return mortal.earliestAfter(context.now(), maxCount);
    }

    void stopTimers() {
        whileSomebodyWaits.cancel();
        whenMemoryIsShort.cancel();
    }

    @Override
    public void onTimer() {
        if (store.hasWaitingCalls()) {
            apply();
            armIfSomebodyWaits();
        }
    }

    @Override
    public long deadline() {
        return store.hasWaitingCalls() ? mortal.firstDeadline() : Nanos.NEVER;
    }

    private final class MemorySaver implements Timer.Task {
        @Override
        public void onTimer() {
            apply();
            whenMemoryIsShort.fireBy(mortal.firstDeadline());
        }
    }
}
