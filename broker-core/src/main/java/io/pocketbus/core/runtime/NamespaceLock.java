package io.pocketbus.core.runtime;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * The one lock of a namespace. It is reentrant, and costs one atomic instruction when it is free. A {@code
 * ReentrantLock} adds two memory fences to that, which come to a tenth of a round trip.
 *
 * <p>A thread that finds it taken stands back for a few microseconds before it sleeps. That spares both threads a
 * system call, and lets the holder make a run of operations on data that is still in its cache.
 */
public final class NamespaceLock {
    private static final int BACK_OFFS = Runtime.getRuntime().availableProcessors() > 1 ? 4 : 0;
    private static final long BACK_OFF_NANOS = 3_000;
    private static final long LONGEST_SLEEP_NANOS = 1_000_000;
    private static final long NOBODY = 0;

    /** A subclass of {@code Thread} can override {@code getId}, so its threads get negative numbers from here. */
    private static final ThreadLocal<Long> OWN_IDS = ThreadLocal.withInitial(new AtomicLong()::decrementAndGet);

    /** A thread's id, since storing a reference here would have the garbage collector add a fence. */
    private final AtomicLong holder = new AtomicLong(NOBODY);

    private final Queue<Thread> sleepers = new ConcurrentLinkedQueue<>();

    /** Set while the first sleeper is owed a wake-up, so that a run of operations wakes it only once. */
    private volatile boolean wakesFirst;

    private int reentries;

    NamespaceLock() {}

    /** Takes the lock if nobody has it, not even this thread. */
    public boolean tryLock() {
        return holder.compareAndSet(NOBODY, threadId());
    }

    public void lock() {
        if (isHeld()) {
            reentries++;
            return;
        }
        // With others already asleep there are more threads than can work, and spinning would only take their core.
        for (int i = 0; i < BACK_OFFS && sleepers.isEmpty(); i++) {
            long end = System.nanoTime() + BACK_OFF_NANOS;
            while (System.nanoTime() - end < 0) {
                Thread.onSpinWait();
            }
            if (tryLock()) {
                return;
            }
        }
        sleepUntilLocked();
    }

    public void unlock() {
        if (reentries > 0) {
            reentries--;
            return;
        }
        holder.setRelease(NOBODY);
        if (wakesFirst) {
            wakesFirst = false;
            LockSupport.unpark(sleepers.peek());
        }
    }

    /** With assertions on, as they are in tests, fails unless this thread is inside an operation. */
    public void assertHeld() {
        assert isHeld() : "The engine was used outside an operation.";
    }

    @SuppressWarnings("ReferenceEquality")
    private void sleepUntilLocked() {
        Thread self = Thread.currentThread();
        sleepers.add(self);
        boolean interrupted = false;
        while (sleepers.peek() != self) {
            LockSupport.park(this);
            interrupted |= Thread.interrupted();
        }
        for (wakesFirst = true; !tryLock(); wakesFirst = true) {
            // Without a fence, unlock can miss a thread that arrives in the same instant. So this sleep has an end.
            LockSupport.parkNanos(this, LONGEST_SLEEP_NANOS);
            interrupted |= Thread.interrupted();
        }
        sleepers.remove();
        // This thread's unlock wakes the next.
        wakesFirst = true;
        if (interrupted) {
            self.interrupt();
        }
    }

    private boolean isHeld() {
        return holder.get() == threadId();
    }

    private static long threadId() {
        Thread self = Thread.currentThread();
        return self.getClass() == Thread.class ? self.getId() : OWN_IDS.get();
    }
}
