package io.pocketbus.core.store;

import java.util.function.BooleanSupplier;

/**
 * Keeps the writer awake for a moment after a sync, for the callers that it has just answered, who are likely to call
 * again at once. One caller then need not wake it, which on a quick disk adds a quarter to a call. Several then share
 * one sync, where they would otherwise fall into two groups that each wait through the other's.
 */
final class Linger {
    private static final long LONGEST_NANOS = 200_000;

    /** After lingering in vain it does without for this many times as long, so at most a tenth of the time is wasted. */
    private static final int REST_FACTOR = 10;

    /** A garbage collection makes it seem to have lingered for long, and must not turn it off for seconds. */
    private static final long LONGEST_REST_NANOS = 20_000_000;

    private long writeStartedAt = System.nanoTime();
    private long restsUntil = writeStartedAt;

    void writeStarts() {
        writeStartedAt = System.nanoTime();
    }

    /** Returns when the callers are back, and at the latest after as long as the write took. */
    @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yield.
    void until(BooleanSupplier callersAreBack) {
        long start = System.nanoTime();
        if (start - restsUntil < 0) {
            return;
        }
        long limit = Math.min(start - writeStartedAt, LONGEST_NANOS);
        long spent = 0;
        while (spent < limit && !callersAreBack.getAsBoolean()) {
            // A caller may be waiting for this very processor.
            Thread.yield();
            spent = System.nanoTime() - start;
        }
        if (spent >= limit) {
            restsUntil = start + spent + Math.min(REST_FACTOR * spent, LONGEST_REST_NANOS);
        }
    }
}
