package io.pocketbus.internal;

import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;

/**
 * Spins for a few microseconds before a blocking receive sleeps. Waking a thread takes far longer than handing over a
 * message, so request and reply between two threads is over ten times faster with it. A receiver whose messages keep
 * coming too late spins ever more rarely, so an idle one costs no processor time.
 */
final class BriefSpin {
    private static final long LIMIT_NANOS = 20_000;
    private static final int MOST_WAITS_SKIPPED = 64;

    /** On one processor, or with all of them spinning, nobody could give the answer. */
    private static final Semaphore PROCESSORS =
            new Semaphore(Runtime.getRuntime().availableProcessors() - 1);

    /** How many waits to skip after a spin in vain. Both fields are hints, so threads may race on them. */
    private int penalty;

    /** It starts at 1, so that a caller who waits only once, as for a session, never spins. */
    private int waitsToSkip = 1;

    /** Returns when the future is done, or when it is better to sleep. */
    void await(Future<?> answer) {
        if (waitsToSkip > 0) {
            waitsToSkip--;
        } else if (PROCESSORS.tryAcquire()) {
            long start = System.nanoTime();
            while (!answer.isDone() && System.nanoTime() - start < LIMIT_NANOS) {
                Thread.onSpinWait();
            }
            PROCESSORS.release();
            penalty = answer.isDone() ? 0 : Math.min(2 * penalty + 1, MOST_WAITS_SKIPPED);
            waitsToSkip = penalty;
        }
    }
}
