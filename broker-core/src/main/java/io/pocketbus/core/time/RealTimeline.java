package io.pocketbus.core.time;

import java.time.Instant;

/**
 * Real time. It runs on the monotonic clock, so a wall clock that steps back changes nothing, and it catches up when
 * the wall clock has run ahead, as after a laptop's sleep.
 */
public final class RealTimeline extends Timeline {
    private static final long CHECK_INTERVAL = 1_000_000_000L;
    private static final long TOLERATED_LAG = 100_000_000L;

    /** A wall clock that is a century ahead is wrong, and following it would use up the range of the timeline. */
    private static final long CREDIBLE_LAG = 100L * 365 * 24 * 3600 * 1_000_000_000L;

    private final Clocks clocks;
    private volatile long monotonicOrigin;
    private volatile long nextCheck = CHECK_INTERVAL;

    /** Starts at the present. */
    public RealTimeline() {
        this(new Clocks());
    }

    RealTimeline(Clocks clocks) {
        super(clocks.wall());
        this.clocks = clocks;
        // Reading both clocks again, side by side, keeps the time this constructor takes out of their offset.
        Instant wall = clocks.wall();
        monotonicOrigin = clocks.monotonic() - Math.max(0, nanosAt(wall));
    }

    @Override
    public long nanos() {
        long nanos = clocks.monotonic() - monotonicOrigin;
        return nanos < nextCheck ? nanos : catchUpWithWallClock();
    }

    private synchronized long catchUpWithWallClock() {
        Instant wall = clocks.wall();
        long nanos = clocks.monotonic() - monotonicOrigin;
        long lag = Math.max(0, nanosAt(wall)) - nanos;
        if (lag > TOLERATED_LAG && lag < CREDIBLE_LAG) {
            monotonicOrigin = monotonicOrigin - lag;
            nanos += lag;
        }
        nextCheck = nanos + CHECK_INTERVAL;
        return nanos;
    }

    /** The machine's two clocks, which a test replaces. */
    static class Clocks {
        Instant wall() {
            return Instant.now();
        }

        long monotonic() {
            return System.nanoTime();
        }
    }
}
