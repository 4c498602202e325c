package io.pocketbus.core.time;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Arithmetic on points in time that cannot overflow: whatever lies beyond 292 years is {@link #NEVER}. */
public final class Nanos {
    /** A deadline that does not come. */
    public static final long NEVER = Long.MAX_VALUE;

    private Nanos() {}

    /** Returns the point that lies the duration after the given one. The start may be negative, but not the duration. */
    public static long after(long start, Duration duration) {
        long nanos = of(duration);
        return nanos == NEVER || start > NEVER - nanos ? NEVER : start + nanos;
    }

    /** Returns the duration in nanoseconds, or the nearest number that a long holds. */
    public static long of(Duration duration) {
        // TimeUnit saturates by catching an exception, which is too slow for every unlimited time to live.
        return duration.toSeconds() >= NEVER / 1_000_000_000L ? NEVER : TimeUnit.NANOSECONDS.convert(duration);
    }
}
