package io.pocketbus.test;

import io.pocketbus.core.Adapters;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.hooks.Hooks;
import io.pocketbus.test.sdk.SdkFollower;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.ThrowingRunnable;

/** Waits, in real time, for what other threads do. It never moves virtual time. */
public final class Waiting {
    static final Duration DEFAULT_LIMIT = Duration.ofSeconds(10);

    /** An SDK client that pauses this often in a row, with no message handled, is being refused for good. */
    private static final int MOST_FRUITLESS_PAUSES = 10;

    private static final ThreadLocal<Boolean> INSIDE_EVENTUALLY = ThreadLocal.withInitial(() -> false);

    private Waiting() {}

    /**
     * Waits up to ten seconds until processors, listeners and SDK consumers have done all that they can without time
     * moving on. A short pause of the SDK's own, such as its second between sessions, is cut short. Assertions and {@code
     * VirtualTime.advance} wait by themselves.
     *
     * @throws AssertionError if they are still busy then
     */
    public static void awaitIdle(Pocketbus bus) {
        awaitIdle(bus, DEFAULT_LIMIT);
    }

    /** As {@link #awaitIdle(Pocketbus)}, with a limit of more than a millisecond. */
    public static void awaitIdle(Pocketbus bus, Duration limit) {
        awaitIdle(bus, limit, /* lenient= */ false, "");
    }

    /** Waits before an assertion looks, unless it is made by a handler or is going to be repeated. */
    static void beforeAssertion(Pocketbus bus) {
        if (!INSIDE_EVENTUALLY.get() && !Adapters.hooks(bus).idleness().isInsideHandler()) {
            awaitIdle(bus, DEFAULT_LIMIT, /* lenient= */ true, " To look all the same, use withoutWaiting().");
        }
    }

    private static void awaitIdle(Pocketbus bus, Duration limit, boolean lenient, String advice) {
        Hooks hooks = Adapters.hooks(bus);
        long start = System.nanoTime();
        try {
            hooks.awaitIdle(limit, lenient);
            int fruitless = 0;
            while (fruitless < MOST_FRUITLESS_PAUSES) {
                int progress = hooks.idleness().progress();
                if (!SdkFollower.endPauses(hooks)) {
                    return;
                }
                hooks.awaitIdle(limit, lenient);
                boolean inTime = System.nanoTime() - start < limit.toNanos();
                fruitless = inTime && hooks.idleness().progress() != progress ? 0 : fruitless + 1;
            }
        } catch (AssertionError busy) {
            throw new AssertionError(busy.getMessage() + advice + "\n" + bus.history(), busy.getCause());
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
        boolean outer = INSIDE_EVENTUALLY.get();
        INSIDE_EVENTUALLY.set(true);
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
        } finally {
            INSIDE_EVENTUALLY.set(outer);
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
