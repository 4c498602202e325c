package io.pocketbus.test;

import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.hooks.Hooks;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.ThrowingRunnable;

/** Waits, in real time, for what other threads do. It never moves virtual time. */
public final class Waiting {
    private static final Duration DEFAULT_LIMIT = Duration.ofSeconds(10);

    private Waiting() {}

    /**
     * Waits up to ten seconds until processors, listeners and SDK consumers have done all that they can without time
     * moving on. {@code VirtualTime.advance} does so by itself.
     *
     * @throws AssertionError if they are still busy then
     */
    public static void awaitIdle(Pocketbus bus) {
        awaitIdle(bus, DEFAULT_LIMIT);
    }

    /** As {@link #awaitIdle(Pocketbus)}, with a limit of more than a millisecond. */
    public static void awaitIdle(Pocketbus bus, Duration limit) {
        Hooks hooks = Hooks.behind(bus.connect());
        try {
            await().atMost(limit).until(hooks::isIdle);
        } catch (ConditionTimeoutException e) {
            throw new AssertionError(
                    "The namespace was still busy after " + limit + ": a handler is blocked, or messages keep coming."
                            + " A handler itself must not wait for idleness.\n" + bus.history(),
                    e);
        }
    }

    /**
     * Repeats any assertion for up to ten seconds, until it passes.
     *
     * @throws AssertionError with its last failure
     */
    public static void eventually(ThrowingRunnable assertion) {
        eventually(DEFAULT_LIMIT, assertion);
    }

    /** As {@link #eventually(ThrowingRunnable)}, with a limit of more than a millisecond. */
    public static void eventually(Duration limit, ThrowingRunnable assertion) {
        AtomicReference<AssertionError> last = new AtomicReference<>();
        try {
            await().atMost(limit).untilAsserted(() -> {
                try {
                    assertion.run();
                } catch (AssertionError e) {
                    last.set(e);
                    throw e;
                }
            });
        } catch (ConditionTimeoutException e) {
            AssertionError failure = last.get();
            throw new AssertionError(
                    "Still failing after " + limit + ": " + (failure == null ? e : failure).getMessage(), e);
        }
    }

    /**
     * Returns Awaitility set up for an in-memory broker: it polls at once and then every millisecond, on this thread,
     * and leaves other tests' uncaught exceptions alone.
     */
    public static ConditionFactory await() {
        return Awaitility.await()
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .atMost(DEFAULT_LIMIT);
    }
}
