package io.pocketbus.core.time;

import java.time.Duration;
import java.time.Instant;

/** A clock that never goes back, read as nanoseconds from its origin so that reading it allocates nothing. */
public abstract sealed class Timeline permits RealTimeline, VirtualTimeline {
    private final Instant origin;
    final Activities activities = new Activities();

    Timeline(Instant origin) {
        this.origin = origin;
    }

    /** Returns the present. */
    public abstract long nanos();

    /** Returns the instant of a point on this timeline. */
    public final Instant instantAt(long nanos) {
        return origin.plusNanos(nanos);
    }

    /** Returns the point of an instant: negative before the origin, and {@link Nanos#NEVER} if it is too far off. */
    public final long nanosAt(Instant instant) {
        return Nanos.of(Duration.ofSeconds(
                instant.getEpochSecond() - origin.getEpochSecond(), (long) instant.getNano() - origin.getNano()));
    }
}
