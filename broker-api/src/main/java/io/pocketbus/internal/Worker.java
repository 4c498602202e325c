package io.pocketbus.internal;

import io.pocketbus.spi.Scheduler;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A loop that has a thread only while it has something to do. It runs until it must wait for a future, then
 * <em>parks</em>: it returns, and is resumed on a scheduler's thread when the future is done. The resumption is
 * announced as an activity by whoever completes the future, so virtual time never sees a worker with work as idle.
 *
 * <p>Waking another thread costs more than handling several messages. So a scheduler's thread that has nothing left to
 * do for its worker takes on the first worker that it wakes, which may be the same one.
 *
 * <p>One thread runs a worker at a time. After it parks, that thread must not touch its fields.
 */
public abstract class Worker {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
    private static final ThreadLocal<@Nullable Shift> SHIFT = new ThreadLocal<>();

    private final Scheduler scheduler;
    private Duration nextPause = FIRST_PAUSE;
    private volatile boolean dismissed;
    /** Ends the present wait early. */
    private volatile @Nullable Runnable waker;

    /** Creates a worker that takes its threads and its time from the scheduler. */
    protected Worker(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** Tells whether this thread is inside a worker, where waiting for workers to end could be waiting for itself. */
    public static boolean isRunningHere() {
        return SHIFT.get() != null;
    }

    /** Asks for the first piece of work and parks, without running any of the application's code. */
    protected abstract void begin();

    /** Works until it parks or, once dismissed, has left its group. */
    protected abstract void work();

    /** Reports a failure that {@link #work} let through. The worker then pauses, and goes on. */
    protected abstract void failed(Throwable failure);

    /** Tells whether the worker has been told to finish. */
    protected final boolean isDismissed() {
        return dismissed;
    }

    /** Parks until the future is done. Dismissal cancels it. */
    protected final void park(CompletableFuture<?> future) {
        park(future, () -> future.cancel(false));
    }

    /** Parks until the future is done. Dismissal runs {@code hurry}, which must see to that. */
    protected final void park(CompletableFuture<?> future, Runnable hurry) {
        wakeWith(hurry);
        offerThread();
        Calls.whenDone(future, this::resumeLater);
    }

    /** Parks for a pause that doubles each time, until {@link #succeeded}. */
    protected final void backOff() {
        CompletableFuture<Boolean> pause = new CompletableFuture<>();
        Calls.whenDone(
                pause, scheduler.schedule(nextPause, Scheduler.Phase.TIMEOUT, () -> pause.complete(true))::cancel);
        Duration doubled = nextPause.multipliedBy(2);
        nextPause = doubled.compareTo(LONGEST_PAUSE) < 0 ? doubled : LONGEST_PAUSE;
        park(pause);
    }

    /** Makes the next pause a short one again. */
    protected final void succeeded() {
        nextPause = FIRST_PAUSE;
    }

    /**
     * Parks, to go on in the application's executor with {@code onArrival} and then {@link #work}. Dismissal does not
     * wait for that executor, which may be busy or shut down.
     *
     * @throws RuntimeException if the executor refuses, in which case the worker has not parked
     */
    protected final void moveTo(Executor executor, Runnable onArrival) {
        Scheduler.Activity activity = scheduler.beginActivity();
        AtomicBoolean claimed = new AtomicBoolean();
        wakeWith(() -> {
            if (claimed.compareAndSet(false, true)) {
                resumeLater();
                activity.end();
            }
        });
        try {
            executor.execute(() -> {
                if (claimed.compareAndSet(false, true)) {
                    onArrival.run();
                    activity.run(() -> resume(new Shift(null)));
                }
            });
        } catch (RuntimeException e) {
            if (claimed.compareAndSet(false, true)) {
                activity.end();
                throw e;
            }
        }
    }

    /** Parks, to go on at once on a scheduler's thread. */
    protected final void resumeLater() {
        Shift shift = SHIFT.get();
        if (shift != null && shift.offered && shift.next == null) {
            shift.next = new Successor(this, scheduler.beginActivity());
        } else {
            scheduler.execute(this::runWithSuccessors);
        }
    }

    /**
     * Lets the next worker that this thread wakes have the thread. From here until {@link #work} returns, nothing may
     * block or run the application's code. Does nothing on a thread that is not this worker's to give.
     */
    @SuppressWarnings("ReferenceEquality")
    protected final void offerThread() {
        Shift shift = SHIFT.get();
        if (shift != null && shift.owner == this) {
            shift.offered = true;
        }
    }

    /** Tells the worker to finish what it is doing and take on no more. */
    final void dismiss() {
        dismissed = true;
        Runnable wake = waker;
        if (wake != null) {
            wake.run();
        }
    }

    private void wakeWith(Runnable wake) {
        waker = wake;
        if (dismissed) {
            wake.run();
        }
    }

    /** A loop, so that the stack stays flat however many workers follow each other. */
    private void runWithSuccessors() {
        Shift first = new Shift(this);
        resume(first);
        Successor next = first.next;
        while (next != null) {
            // As a pool does between tasks.
            Thread.interrupted();
            Worker worker = next.worker();
            Shift shift = new Shift(worker);
            next.activity().run(() -> worker.resume(shift));
            next = shift.next;
        }
    }

    private void resume(Shift shift) {
        waker = null;
        Shift outer = SHIFT.get();
        SHIFT.set(shift);
        try {
            work();
        } catch (RuntimeException | Error e) {
            shift.offered = false;
            failed(e);
            backOff();
        } finally {
            SHIFT.set(outer);
        }
    }

    /** One call of {@link #work} on one thread, which alone touches it. */
    private static final class Shift {
        /** Who may offer the thread; null if it belongs to the application's executor. */
        final @Nullable Worker owner;

        boolean offered;

        @Nullable
        Successor next;

        Shift(@Nullable Worker owner) {
            this.owner = owner;
        }
    }

    /** A worker that has been woken, with the activity that tells virtual time so. */
    private record Successor(Worker worker, Scheduler.Activity activity) {}
}
