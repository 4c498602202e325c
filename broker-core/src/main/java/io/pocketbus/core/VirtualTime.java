package io.pocketbus.core;

import io.pocketbus.core.time.VirtualTimeline;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Objects;

/** Time that stands still until it is advanced. It is thread-safe, and several namespaces can share one. */
public final class VirtualTime {
    private static final Instant EARLIEST = Instant.parse("0001-01-01T00:00:00Z");
    private static final Instant LATEST = Instant.parse("9700-01-01T00:00:00Z");

    private final VirtualTimeline timeline;

    private VirtualTime(Instant start) {
        timeline = new VirtualTimeline(start);
    }

    /**
     * Returns a time that stands at the given instant.
     *
     * @throws IllegalArgumentException if it is not between the years 1 and 9700
     */
    public static VirtualTime startingAt(Instant start) {
        if (Objects.requireNonNull(start, "start").isBefore(EARLIEST) || start.isAfter(LATEST)) {
            throw new IllegalArgumentException("Virtual time must start between the years 1 and 9700, as Service Bus"
                    + " has no dates past 9999, but was asked to start at " + start + ".");
        }
        return new VirtualTime(start);
    }

    /** Returns the present. */
    public Instant now() {
        return timeline.instantAt(timeline.nanos());
    }

    /**
     * Moves time on, stopping at each deadline in order, so one long jump equals many short ones. Before each step and
     * before returning, it lets lock renewals and processors do what they can. A handler may call this to be slow.
     *
     * @throws IllegalArgumentException if the duration is negative, or leads more than 290 years from the start
     * @throws AssertionError if a handler stays blocked for ten real seconds; see {@link #blockedHandlerWait}
     */
    public void advance(Duration duration) {
        timeline.advance(Objects.requireNonNull(duration, "duration"));
    }

    /**
     * Lets consumers finish, and then {@linkplain #advance advances} to the next moment at which something is due: a
     * scheduled message, a lock's end or renewal, a back-off or a time-out.
     *
     * @return how far time has moved
     * @throws IllegalStateException if nothing is due at any time
     */
    public Duration advanceToNextDeadline() {
        timeline.advance(Duration.ZERO);
        Duration distance = timeline.untilNextDeadline();
        if (distance == null) {
            throw new IllegalStateException("There is no next deadline: nothing is scheduled, locked or waiting for a"
                    + " time-out. To move time on all the same, call advance.");
        }
        timeline.advance(distance);
        return distance;
    }

    /**
     * Lets {@link #advance} go on without a handler that has been blocked for this long in real time, where it would
     * otherwise fail after ten seconds. A handler that is still computing gets five times as long.
     *
     * @return this time
     */
    public VirtualTime blockedHandlerWait(Duration wait) {
        if (wait.isNegative()) {
            throw new IllegalArgumentException("blockedHandlerWait must not be negative, but was " + wait + ".");
        }
        timeline.blockedHandlerWait(wait);
        return this;
    }

    /** Returns a UTC clock that follows this time, for the code under test. */
    public Clock clock() {
        InstantSource source = this::now;
        return source.withZone(ZoneOffset.UTC);
    }

    @Override
    public String toString() {
        return "VirtualTime[" + now() + "]";
    }

    VirtualTimeline timeline() {
        return timeline;
    }
}
