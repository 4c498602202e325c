package io.pocketbus.core.time;

import io.pocketbus.spi.Scheduler;
import java.util.Arrays;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** One piece of work that is ready or running. Its fields are guarded by the monitor of its {@link Activities}. */
final class Work implements Scheduler.Activity {
    static final long AWAKE = -1;

    final Activities activities;
    Kind kind;

    @Nullable
    Thread thread;
    /** The point to which its thread is advancing virtual time, as a handler does to be slow. */
    long sleepsUntil = AWAKE;
    /** The receive in which its thread is blocked. */
    @Nullable
    Future<?> receive;
    /** How many changes there had been when its thread last returned from a receive. */
    long returnedAt;
    /** How many changes its latest receive has certainly seen: those before the one before it returned. */
    long lookedAt;
    /** Set if its thread got its latest message from a remote receive. */
    @Nullable
    RemoteHandling remote;
    /** Whether it has outlasted its wait, and is not waited for again until it makes progress. */
    boolean passed;

    Work(Activities activities, Kind kind) {
        this.activities = activities;
        this.kind = kind;
    }

    @Override
    public void run(Runnable work) {
        synchronized (activities) {
            thread = Thread.currentThread();
        }
        try {
            work.run();
        } finally {
            end();
        }
    }

    @Override
    public void end() {
        activities.end(this);
    }

    boolean isOnCurrentThread() {
        return Thread.currentThread().equals(thread);
    }

    boolean isComputing() {
        return thread != null && thread.getState() == Thread.State.RUNNABLE;
    }

    boolean isReceiveLoop() {
        return kind == Kind.LOOP_HANDLING || kind == Kind.LOOP_POLLING;
    }

    /** Tells whether it has anything to do, given how many changes there have been. */
    boolean isBusy(long changes) {
        if (receive != null) {
            return receive.isDone();
        }
        return kind != Kind.LOOP_POLLING || lookedAt != changes;
    }

    /** Tells whether a receive loop is over: its thread has ended, or has gone back to its pool or to a remote receive. */
    boolean hasLeftItsLoop() {
        if (!isReceiveLoop() || thread == null || receive != null || isComputing()) {
            return false;
        }
        boolean left = !thread.isAlive()
                || Arrays.stream(thread.getStackTrace())
                        .anyMatch(frame -> frame.getClassName().startsWith("java.util.concurrent.")
                                && (frame.getMethodName().equals("getTask")
                                        || frame.getMethodName().equals("awaitWork")));
        return remote == null ? left : remote.isOver(thread, left);
    }

    /** How much is known about a piece of work. */
    enum Kind {
        /** Its beginning and its end are announced: a handler, a listener or a timer. */
        ANNOUNCED,
        /** A remote consumer seems to be at work, but might just be sitting on a lock. */
        GUESSED,
        /** The application's own thread got something from a blocking receive, and has not yet asked for more. */
        LOOP_HANDLING,
        /** The application's own thread got nothing from a blocking receive, and may or may not ask again. */
        LOOP_POLLING
    }
}
