package io.pocketbus.core.engine;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Moves that have no caller to refuse, and wait instead until the memory budget has room for the copies they make. */
final class MemoryWaits {
    private final Broker broker;
    private final Map<Waiter, Long> bytesNeeded = new LinkedHashMap<>();

    MemoryWaits(Broker broker) {
        this.broker = broker;
    }

    /** Returns true if there is room now, and otherwise has the waiter resumed when there is. */
    boolean hasRoomOrWait(Waiter waiter, long bytes) {
        boolean room = broker.memory.hasRoomFor(bytes);
        if (!room) {
            bytesNeeded.put(waiter, bytes);
        }
        return room;
    }

    boolean any() {
        return !bytesNeeded.isEmpty();
    }

    /** Has every waiter try again, as what it needs may have changed. */
    void reconsider() {
        for (Map.Entry<Waiter, Long> wait : bytesNeeded.entrySet()) {
            wait.setValue(Long.MIN_VALUE / 2);
        }
    }

    /** Resumes the waiters for which there is room, and tells whether there were any. */
    boolean resume() {
        if (bytesNeeded.isEmpty()) {
            return false;
        }
        boolean resumed = false;
        for (Waiter waiter : List.copyOf(bytesNeeded.keySet())) {
            if (broker.memory.hasRoomFor(bytesNeeded.getOrDefault(waiter, 0L))) {
                bytesNeeded.remove(waiter);
                waiter.resume();
                resumed = true;
            }
        }
        return resumed;
    }

    void clear() {
        bytesNeeded.clear();
    }

    interface Waiter {
        void resume();
    }
}
