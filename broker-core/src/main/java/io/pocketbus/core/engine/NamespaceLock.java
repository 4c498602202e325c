package io.pocketbus.core.engine;

import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** The one lock of a namespace. */
final class NamespaceLock {
    private static final long GIVE_WAY_NANOS = 50_000;

    private final ReentrantLock lock = new ReentrantLock();

    boolean tryLock() {
        return lock.tryLock();
    }

    void lock() {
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
