package io.pocketbus.core.time;

import io.pocketbus.spi.Scheduler;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** What a test can ask about the work on a timeline, and tell it about work that it cannot see. */
public final class Idleness {
    private final Timeline timeline;
    private final Activities activities;
    private volatile boolean waitMissedADeadline;

    /** Gives access to the work on the timeline. */
    public Idleness(Timeline timeline) {
        this.timeline = timeline;
        activities = timeline.activities;
    }

    /**
     * Waits until no handler, listener or consumer is ready or running.
     *
     * @param lenient whether to go on, as {@code advance} does, without a remote client that sits on a lock, and without
     *     a handler that has outlasted {@code blockedHandlerWait}
     * @throws AssertionError if they are still busy at the limit
     */
    public void await(Duration limit, boolean lenient) {
        Work own = activities.current();
        if (own != null && own.isReceiveLoop()) {
            // A thread that waits for the consumers is not one of them.
            own.end();
        }
        activities.noteChange();

        var unused = new IdleWait(timeline, limit, lenient).untilQuiet();
    }

    /** Tells whether this thread is running a handler, a listener or a timer. */
    public boolean isInsideHandler() {
        Work own = activities.current();
        return own != null && !own.isReceiveLoop();
    }

    /** Tells whether some thread is advancing virtual time. */
    public boolean isAdvancing() {
        return timeline instanceof VirtualTimeline virtual && virtual.isAdvancing();
    }

    /** Announces that a remote consumer seems to be at work. It is waited for only for a second. */
    public Scheduler.Activity beginGuess() {
        return activities.begin(Work.Kind.GUESSED);
    }

    /**
     * Announces that this thread is handling a message for a remote consumer, until the result is run. What the
     * consumer does next is then waited for, even if the handler has outlasted the guess that it was at work.
     */
    public Runnable beginRemoteHandler() {
        Work handler = activities.begin(Work.Kind.ANNOUNCED);
        synchronized (activities) {
            handler.thread = Thread.currentThread();
        }
        return () -> {
            synchronized (activities) {
                activities.open.forEach(work -> work.passed &= work.kind != Work.Kind.GUESSED);
                handler.end();
            }
        };
    }

    /**
     * Announces that this thread has received a message over the network. Unless it is the test's own, it is waited for
     * until it ends, goes back to its pool, or blocks in a stack frame that {@code isDone} accepts.
     */
    public void receivedRemotely(Predicate<StackTraceElement> isDone) {
        activities.endRemoteReceive(isDone);
    }

    /** Returns a number that changes whenever a wait begins, as one does before each step of virtual time. */
    public long waits() {
        return activities.waits.get();
    }

    /** Returns how often a wait has gone on without such a consumer since the test began. */
    public int guessesPassed() {
        synchronized (activities) {
            return activities.guessesPassed;
        }
    }

    /** Notes that a wait of the test's has run out on the real clock, with this long to go in virtual time. */
    public void waitEndedOnRealClock(Duration virtualRemainder) {
        if (timeline instanceof VirtualTimeline virtual
                && virtual.nextNamespaceDeadline() < Nanos.after(virtual.nanos(), virtualRemainder)) {
            waitMissedADeadline = true;
        }
    }

    /** Tells whether, since the test began, such a wait would have reached a deadline had time been moving. */
    public boolean waitMissedADeadline() {
        return waitMissedADeadline;
    }

    /** Returns a number that changes whenever a message is locked or settled. */
    public int progress() {
        return activities.progress;
    }

    /**
     * Makes each wait consult the probe once it finds no other work. The probe returns true if it finds none either.
     * Otherwise it may first wait for a moment, and is asked again.
     */
    public Scheduler.Cancellable addProbe(BooleanSupplier findsQuiet) {

        activities.probes.add(findsQuiet);
        return () -> activities.probes.remove(findsQuiet);
    }

    /** Notes that a test begins on this thread, whose own receives are not waited for. */
    public void beginTest() {
        activities.testThread = Thread.currentThread();
        waitMissedADeadline = false;
        synchronized (activities) {
            activities.guessesPassed = 0;
        }
    }

    /** Makes blocked handlers fail {@code advance} again. */
    public void forgetBlockedHandlerWait() {
        if (timeline instanceof VirtualTimeline virtual) {
            virtual.blockedHandlerWait(null);
        }
    }

    /** Tells whether this is the thread on which the test began, or else on which its time was created. */
    public boolean isOnTestThread() {
        return Thread.currentThread().equals(activities.testThread);
    }
}
