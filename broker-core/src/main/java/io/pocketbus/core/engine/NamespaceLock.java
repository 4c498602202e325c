package io.pocketbus.core.engine;

import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The one lock of a namespace. A thread that finds it taken stands back for a few microseconds before it queues. That
 * spares both threads a system call, and lets the holder make a run of operations on data that is still in its cache.
 */
final class NamespaceLock {
    private static final int BACK_OFFS = Runtime.getRuntime().availableProcessors() > 1 ? 4 : 0;
    private static final long BACK_OFF_NANOS = 3_000;
    private static final long GIVE_WAY_NANOS = 50_000;

    private final ReentrantLock lock = new ReentrantLock();

    boolean tryLock() {
        return lock.tryLock();
    }

    void lock() {
        // With others already asleep there are more threads than can work, and spinning would only take their turn.
        for (int i = 0; i < BACK_OFFS && !lock.hasQueuedThreads(); i++) {
            long end = System.nanoTime() + BACK_OFF_NANOS;
            while (System.nanoTime() - end < 0) {
                Thread.onSpinWait();
            }
            if (lock.tryLock()) {
                return;
            }
        }
        lock.lock();
    }

    void unlock() {
        lock.unlock();
    }

    /** Pauses a thread that would otherwise take the lock again before those that wait for it have woken. */
    void giveWay() {
        if (lock.hasQueuedThreads()) {
            LockSupport.parkNanos(GIVE_WAY_NANOS);
        }
    }
}
