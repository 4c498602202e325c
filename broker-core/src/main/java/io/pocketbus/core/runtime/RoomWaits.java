package io.pocketbus.core.runtime;

import io.pocketbus.core.memory.MemoryBudget;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Whatever waits for room, in memory or in an entity. Each is asked again as every operation ends, and another namespace
 * that frees some of a shared budget causes an operation for that.
 */
public final class RoomWaits implements MemoryBudget.Holder {
    private final Set<Waiter> waiters = new LinkedHashSet<>();
    private final Executor executor;
    private volatile @Nullable Runnable wakeUp;

    RoomWaits(Executor executor) {
        this.executor = executor;
    }

    /** Sets what makes an operation in this namespace, from outside its lock. */
    public void wakeUpWith(Runnable operation) {
        wakeUp = operation;
    }

    /** The operation is on another thread, since a thread that held two namespaces' locks could deadlock. */
    @Override
    public void othersFreedMemory() {
        executor.execute(Objects.requireNonNull(wakeUp));
    }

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
