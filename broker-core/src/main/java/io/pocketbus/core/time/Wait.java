package io.pocketbus.core.time;

import io.pocketbus.ServiceBusException;
import io.pocketbus.core.time.Work.Kind;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One thread's wait, in real time, until no other work on the timeline can go on. */
abstract class Wait {
    /** How long work is waited for that may not be work at all. */
    private static final long GUESS_NANOS = TimeUnit.SECONDS.toNanos(1);
    /** A thread that is computing, or starved of CPU, gets this many times the wait of one that is blocked. */
    private static final int COMPUTING_FACTOR = 5;

    private static final long POLL_MILLIS = 10;

    private final Timeline timeline;
    private final Activities activities;
    private final boolean lenient;

    /**
     * Prepares a wait.
     *
     * @param lenient whether to go on without a remote consumer that only seems to be at work, after a second, and
     *     without a handler that has outlasted {@code blockedHandlerWait}
     */
    Wait(Timeline timeline, boolean lenient) {
        this.timeline = timeline;
        this.lenient = lenient;
        activities = timeline.activities;
    }

    /** Tells whether this wait is for that work, which is busy and on another thread. */
    boolean isFor(Work work) {
        return true;
    }

    /** Returns after how long without progress to go on without a handler, or null if never. */
    final @Nullable Duration handlerWait() {
        return lenient && timeline instanceof VirtualTimeline virtual ? virtual.blockedHandlerWait() : null;
    }

    /** Throws if the wait has lasted too long, given the work that holds it up and for how long nothing has moved. */
    abstract void checkLimit(Set<Work> awaited, long stalledNanos);

    /** Waits for quiet, and returns the count of changes for which it holds. */
    final long untilQuiet() {
        activities.waits.incrementAndGet();
        long since = System.nanoTime();
        long seenChanges = -1;
        while (true) {
            long changes = untilNoWorkIsBusy();
            if (changes != seenChanges) {
                since = System.nanoTime();
                seenChanges = changes;
            }
            boolean quiet = true;
            for (BooleanSupplier probe : activities.probes) {
                quiet = quiet && probe.getAsBoolean();
            }
            synchronized (activities) {
                if (quiet && activities.changes == changes) {
                    return changes;
                }
                checkLimit(Set.of(), System.nanoTime() - since);
            }
        }
    }

    /** Returns a failure that shows, as its cause, where the work is stuck. */
    static AssertionError failure(String message, Set<Work> awaited) {
        AssertionError failure = new AssertionError(message);
        for (Work work : awaited) {
            if (work.thread != null) {
                Exception place = new Exception("The thread '" + work.thread.getName() + "' is here.");
                place.setStackTrace(work.thread.getStackTrace());
                failure.initCause(place);
                break;
            }
        }
        return failure;
    }

    private long untilNoWorkIsBusy() {
        synchronized (activities) {
            long since = System.nanoTime();
            int seenProgress = activities.progress;
            Set<Work> awaited = awaited();
            while (!awaited.isEmpty()) {
                pause();
                Set<Work> remaining = awaited();
                if (activities.progress != seenProgress || !remaining.equals(awaited)) {
                    since = System.nanoTime();
                    seenProgress = activities.progress;
                }
                long stalled = System.nanoTime() - since;
                remaining.removeIf(work -> passes(work, stalled));
                awaited = remaining;
                if (!awaited.isEmpty()) {
                    checkLimit(awaited, stalled);
                }
            }
            return activities.changes;
        }
    }

    private Set<Work> awaited() {
        activities.open.removeIf(Work::hasLeftItsLoop);
        Set<Work> awaited = new HashSet<>();
        for (Work work : activities.open) {
            boolean excused = work.passed && patienceWith(work) != Nanos.NEVER;
            if (!excused && !work.isOnCurrentThread() && work.isBusy(activities.changes) && isFor(work)) {
                awaited.add(work);
            }
        }
        return awaited;
    }

    private boolean passes(Work work, long stalled) {
        if (work.sleepsUntil != Work.AWAKE
                || stalled / (work.isComputing() ? COMPUTING_FACTOR : 1) < patienceWith(work)) {
            return false;
        }
        work.passed = true;
        activities.anyPassed = true;
        if (work.kind == Kind.GUESSED) {
            activities.guessesPassed++;
        }
        return true;
    }

    private long patienceWith(Work work) {
        Duration handlerWait = handlerWait();
        long forHandler = handlerWait == null ? Nanos.NEVER : Nanos.of(handlerWait);
        return switch (work.kind) {
            case ANNOUNCED, LOOP_HANDLING -> forHandler;
            case GUESSED -> handlerWait == null && lenient ? GUESS_NANOS : forHandler;
            case LOOP_POLLING -> Math.min(GUESS_NANOS, forHandler);
        };
    }

    @SuppressWarnings("WaitNotInLoop") // The loop is the caller's.
    private void pause() {
        try {
            activities.wait(POLL_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ServiceBusException("Interrupted while waiting for running handlers.", e);
        }
    }
}
