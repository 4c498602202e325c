package io.pocketbus.internal;

import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;

/**
 * Watches for an answer for about as long as sleeping and being woken would take, as long as that has been paying off
 * for its caller. So a reply that is on its way is seen at once, and an idle receiver costs no processor time.
 */
final class BriefSpin {
    private static final long LIMIT_NANOS = 20_000;
    private static final int MOST_WAITS_SKIPPED = 64;

    /** On one processor, or with all of them spinning, nobody could give the answer. */
    private static final Semaphore PROCESSORS =
            new Semaphore(Runtime.getRuntime().availableProcessors() - 1);

    // Only hints, so threads that share a receiver may race on them.
    private int penalty;

    /** A caller that waits only once, as for a session, has no record to go by. */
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
