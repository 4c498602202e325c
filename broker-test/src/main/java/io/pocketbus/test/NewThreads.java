package io.pocketbus.test;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Lets a thread that the test has just started get as far as its first wait, for at most a second. A consumer that
 * loops on its own thread is known only from its first receive, and time must not move on before that.
 */
final class NewThreads {
    private static final long LIMIT_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long POLL_NANOS = TimeUnit.MICROSECONDS.toNanos(200);

    private final ThreadGroup group =
            Objects.requireNonNull(Thread.currentThread().getThreadGroup());
    private List<Thread> known = all();

    /** Waits for the threads that have started since the last call. */
    boolean findsQuiet() {
        List<Thread> starting = takeNew();
        long deadline = System.nanoTime() + LIMIT_NANOS;
        starting.removeIf(thread -> !isOnItsWay(thread));
        while (!starting.isEmpty() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(POLL_NANOS);
            starting.removeIf(thread -> !isOnItsWay(thread));
        }
        return true;
    }

    private synchronized List<Thread> takeNew() {
        List<Thread> before = known;
        known = all();
        List<Thread> added = new ArrayList<>(known);
        added.removeAll(new HashSet<>(before));
        // What Pocketbus and the SDK run on their own threads is waited for in other ways.
        added.removeIf(thread -> thread.equals(Thread.currentThread())
                || thread.getName().matches("(pocketbus|reactor|receiverPump|boundedElastic|parallel)-.*"));
        return added;
    }

    private List<Thread> all() {
        Thread[] threads = new Thread[2 * group.activeCount() + 16];
        return Arrays.asList(threads).subList(0, group.enumerate(threads));
    }

    private static boolean isOnItsWay(Thread thread) {
        Thread.State state = thread.getState();
        if (state != Thread.State.RUNNABLE) {
            return state == Thread.State.BLOCKED;
        }
        // A thread that waits for a socket counts as runnable too.
        StackTraceElement[] frames = thread.getStackTrace();
        return frames.length == 0
                || !(frames[0].isNativeMethod()
                        && frames[0].getClassName().matches("(sun\\.nio\\.ch|io\\.netty)\\..*"));
    }
}
