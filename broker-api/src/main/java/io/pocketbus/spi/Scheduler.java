package io.pocketbus.spi;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * A namespace's clock, timers and threads. A timer's task may call the back end, but must not block or run user code:
 * that belongs on {@link #execute}.
 */
public interface Scheduler extends Executor {
    /** Returns the namespace's time. */
    Instant now();

    /** Tells whether the namespace's time moves only when it is told to. */
    boolean isVirtual();

    /** Runs the task once the namespace's time has moved on by the delay, which may be of any length. */
    Cancellable schedule(Duration delay, Phase phase, Runnable task);

    /** Runs the task after a delay on the real clock, whichever time the namespace follows. */
    Cancellable scheduleInRealTime(Duration delay, Runnable task);

    /** Runs a task that may block or be user code on a daemon thread, as an {@link Activity}. It never rejects one. */
    @Override
    void execute(Runnable task);

    /** Announces work that runs elsewhere than on {@link #execute}. Safe to call from inside the back end. */
    Activity beginActivity();

    /**
     * Announces that this thread is in a blocking call, which ends when the source gives it messages or a session.
     * Virtual time then waits for what the thread does with them, as it does for a handler.
     */
    default void receivesOnThisThread(CompletableFuture<?> source) {}

    /** Announces that the call which began with {@link #receivesOnThisThread} is returning or throwing. */
    default void receivedOnThisThread(boolean gotSomething) {}

    /** Runs the task, which must not block, when the namespace closes, or at once if it has closed. */
    Cancellable onShutdown(Runnable task);

    /** Orders the timers that are due at one virtual instant. */
    enum Phase {
        /** Lock renewals come first. */
        RENEWAL,
        /** Then the broker's own deadlines. */
        BROKER,
        /** Time-outs come last, so they see what the instant brought. */
        TIMEOUT
    }

    /** Something planned that can be called off. */
    interface Cancellable {
        /** Calls it off and forgets it. Does nothing if it has already run. */
        void cancel();
    }

    /**
     * Work that is ready or running. Virtual time waits for it before moving on, and the namespace is idle without
     * any. Begin the next activity before ending the one that caused it.
     */
    interface Activity {
        /** Runs the work on this thread, so that it can advance virtual time itself, and then ends the activity. */
        void run(Runnable work);

        /** Ends the activity; a second call does nothing. */
        void end();
    }
}
