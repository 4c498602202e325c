package io.pocketbus.core.runtime;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Whatever waits for room, in memory or in an entity. Each is asked again as every operation ends. */
public final class RoomWaits {
    private final Set<Waiter> waiters = new LinkedHashSet<>();

    RoomWaits() {}

    public void add(Waiter waiter) {
        waiters.add(waiter);
    }

    public void remove(Waiter waiter) {
        waiters.remove(waiter);
    }

    public boolean isEmpty() {
        return waiters.isEmpty();
    }

    /** Resumes the first waiter that has room, and tells whether there was one. */
    public boolean resumeOne() {
        for (Waiter waiter : waiters) {
            if (waiter.hasRoom()) {
                waiters.remove(waiter);
                waiter.resume();
                return true;
            }
        }
        return false;
    }

    /** Resumes every waiter, with room or without, because the namespace is closing. */
    public void resumeAll() {
        List<Waiter> all = List.copyOf(waiters);
        waiters.clear();
        all.forEach(Waiter::resume);
    }

    /** Something that cannot go on until there is room. */
    public interface Waiter {
        boolean hasRoom();

        void resume();
    }
}
