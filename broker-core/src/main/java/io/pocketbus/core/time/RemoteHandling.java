package io.pocketbus.core.time;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** A thread's work on a message that it received over the network. Only its stack tells when that is over. */
final class RemoteHandling {
    /**
     * An endpoint soon stops expecting a consumer's acknowledgement and next request. After work that took longer than
     * this, they get this long to arrive.
     */
    private static final long TRAVEL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Predicate<StackTraceElement> isDone;
    private final long start = System.nanoTime();
    private boolean done;
    private long overAt;

    RemoteHandling(Predicate<StackTraceElement> isDone) {
        this.isDone = isDone;
    }

    /** Tells whether there is no more to wait for, given whether the thread is known to have finished. */
    boolean isOver(Thread thread, boolean finished) {
        long now = System.nanoTime();
        if (!done) {
            done = finished || Arrays.stream(thread.getStackTrace()).anyMatch(isDone);
            overAt = now - start >= TRAVEL_NANOS ? now + TRAVEL_NANOS : now;
        }
        return done && now - overAt >= 0;
    }
}
