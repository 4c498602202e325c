package io.pocketbus.core.time;

import java.time.Instant;

/**
 * Real time. It runs on the monotonic clock, so a wall clock that steps back changes nothing, and it catches up when
 * the wall clock has run ahead, as after a laptop's sleep.
 */
public final class RealTimeline extends Timeline {
    private static final long CHECK_INTERVAL = 1_000_000_000L;
    private static final long TOLERATED_LAG = 100_000_000L;

    private volatile long monotonicOrigin;
    private volatile long nextCheck = CHECK_INTERVAL;

    /** Starts at the present. */
    public RealTimeline() {
        super(Instant.now());
        // Reading both clocks again, side by side, keeps the time this constructor takes out of their offset.
        Instant wall = Instant.now();
        monotonicOrigin = System.nanoTime() - Math.max(0, nanosAt(wall));
    }

    @Override
    public long nanos() {
        long nanos = System.nanoTime() - monotonicOrigin;
        return nanos < nextCheck ? nanos : catchUpWithWallClock();
    }

    private synchronized long catchUpWithWallClock() {
        Instant wall = Instant.now();
        long nanos = System.nanoTime() - monotonicOrigin;
        long lag = nanosAt(wall) - nanos;
        if (lag > TOLERATED_LAG) {
            monotonicOrigin = monotonicOrigin - lag;
            nanos += lag;
        }
        nextCheck = nanos + CHECK_INTERVAL;
        return nanos;
    }
}
