package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pocketbus.core.VirtualTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** The part of {@link Behaviour} that passes time: by a jump on a virtual clock, by waiting on the real one. */
public abstract class TimeFixture extends NamespaceFixture {
    /** A lock or lifetime short enough to wait for on real time. */
    protected static final Duration SHORT = Duration.ofSeconds(10);

    private static final Duration TICK = Duration.ofMillis(1);

    /** Allows for latency and for the difference between two machines' clocks. */
    private static final Duration MARGIN = Duration.ofSeconds(3);

    TimeFixture() {}

    /** Returns the namespace's virtual time, or skips the test if it follows the real clock. */
    protected final VirtualTime needsVirtualTime() {
        return namespace().virtualTime().orElseGet(() -> abort("needs virtual time"));
    }

    /** Returns the broker's time. Work deadlines out from this, since those on the wire may follow another clock. */
    protected final Instant now() {
        return namespace().virtualTime().map(VirtualTime::now).orElseGet(Instant::now);
    }

    /** Lets time pass so that a deadline this far away is reached: exactly, or on real time with a margin. */
    protected final void pass(Duration duration) {
        passTo(now().plus(duration));
    }

    /** Lets time pass to the deadline: exactly, or on real time a little beyond. */
    protected final void passTo(Instant deadline) {
        moveTo(isVirtual() ? deadline : deadline.plus(MARGIN));
    }

    /** Lets time pass to a millisecond before the deadline, or on real time a few seconds before. */
    protected final void passToJustBefore(Instant deadline) {
        moveTo(deadline.minus(isVirtual() ? TICK : MARGIN));
    }

    /** Asserts a time that the broker stamped: exactly on virtual time, otherwise within a margin. */
    protected final void assertTime(Instant actual, Instant expected) {
        assertThat(actual).isCloseTo(expected, within(isVirtual() ? 0 : MARGIN.toMillis(), ChronoUnit.MILLIS));
    }

    /** Asserts that a lock taken or renewed just now ends after the duration. */
    protected final void assertLockedFor(Instant lockedUntil, Duration duration) {
        if (namespace().isRemote()) {
            assertThat(lockedUntil)
                    .isCloseTo(Instant.now().plus(duration), within(MARGIN.toMillis(), ChronoUnit.MILLIS));
        } else {
            assertTime(lockedUntil, now().plus(duration));
        }
    }

    private boolean isVirtual() {
        return namespace().virtualTime().isPresent();
    }

    private void moveTo(Instant target) {
        Duration remaining = Duration.between(now(), target);
        if (isVirtual()) {
            needsVirtualTime().advance(remaining);
            return;
        }
        assumeTrue(remaining.compareTo(namespace().longestWait()) <= 0, "would wait " + remaining + " on real time");
        sleep(remaining);
    }

    static void sleep(Duration duration) {
        try {
            Thread.sleep(Math.max(0, duration.toMillis()));
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new AssertionError("Interrupted while waiting for " + duration, interrupted);
        }
    }
}
