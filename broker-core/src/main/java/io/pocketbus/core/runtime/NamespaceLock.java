package io.pocketbus.core.runtime;

import java.util.concurrent.locks.ReentrantLock;

/**
 * The one lock of a namespace. A thread that finds it taken stands back for a few microseconds before it queues. That
 * spares both threads a system call, and lets the holder make a run of operations on data that is still in its cache.
 */
public final class NamespaceLock {
    private static final int BACK_OFFS = Runtime.getRuntime().availableProcessors() > 1 ? 4 : 0;
    private static final long BACK_OFF_NANOS = 3_000;

    private final ReentrantLock lock = new ReentrantLock();

    NamespaceLock() {}

    public boolean tryLock() {
        return lock.tryLock();
    }

    public void lock() {
        // With others already asleep there are more threads than can work, and spinning would only take their core.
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

    public void unlock() {
        lock.unlock();
    }

    /** With assertions on, as they are in tests, fails unless this thread is inside an operation. */
    public void assertHeld() {
        assert lock.isHeldByCurrentThread() : "The engine was used outside an operation.";
    }
}
