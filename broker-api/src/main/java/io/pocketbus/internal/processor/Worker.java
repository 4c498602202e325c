package io.pocketbus.internal.processor;

import io.pocketbus.internal.Calls;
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
 * <p>One thread runs a worker at a time. After it parks, that thread must not touch its fields.
 */
abstract class Worker {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    private final Scheduler scheduler;
    private final HandlerThreads threads;
    private Duration nextPause = FIRST_PAUSE;
    private volatile boolean dismissed;
    /** Ends the present wait early. */
    private volatile @Nullable Runnable waker;

    Worker(Scheduler scheduler, HandlerThreads threads) {
        this.scheduler = scheduler;
        this.threads = threads;
    }

    /** Asks for the first piece of work and parks, without running any of the application's code. */
    abstract void begin();

    /** Works until it parks or, once dismissed, has left its group. */
    abstract void work();

    /** Reports a failure that {@link #work} let through. The worker then pauses, and goes on. */
    abstract void failed(Throwable failure);

    /** Tells whether the worker has been told to finish. */
    final boolean isDismissed() {
        return dismissed;
    }

    /** Parks until the future is done. Dismissal cancels it. */
    final void park(CompletableFuture<?> future) {
        park(future, () -> future.cancel(false));
    }

    /** Parks until the future is done. Dismissal runs {@code hurry}, which must make it so. */
    final void park(CompletableFuture<?> future, Runnable hurry) {
        wakeWith(hurry);
        Calls.whenDone(future, this::resumeLater);
    }

    /** Parks for a {@link #pause}. */
    final void backOff() {
        park(pause());
    }

    /** Starts a pause that doubles each time, until {@link #succeeded}. */
    final CompletableFuture<?> pause() {
        CompletableFuture<Boolean> pause = new CompletableFuture<>();
        Calls.whenDone(
                pause, scheduler.schedule(nextPause, Scheduler.Phase.TIMEOUT, () -> pause.complete(true))::cancel);
        Duration doubled = nextPause.multipliedBy(2);
        nextPause = doubled.compareTo(LONGEST_PAUSE) < 0 ? doubled : LONGEST_PAUSE;
        return pause;
    }

    /** Makes the next pause a short one again. */
    final void succeeded() {
        nextPause = FIRST_PAUSE;
    }

    /**
     * Parks, to go on in the application's executor with {@code onArrival} and then {@link #work}. Dismissal does not
     * wait for that executor, which may be busy or shut down.
     *
     * @throws RuntimeException if the executor refuses, in which case the worker has not parked
     */
    final void moveTo(Executor executor, Runnable onArrival) {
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
                    activity.run(this::resume);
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
    final void resumeLater() {
        scheduler.execute(this::resume);
    }

    /**
     * Runs a worker that has not begun on this thread, until it parks or leaves. Waking another thread for it would
     * cost more than handling several messages. Dismissal meanwhile runs {@code hurry}.
     */
    final void lendThreadTo(Worker other, Runnable hurry) {
        wakeWith(hurry);
        other.resume();
        waker = null;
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

    private void resume() {
        waker = null;
        threads.run(() -> {
            try {
                work();
            } catch (RuntimeException | Error e) {
                failed(e);
                backOff();
            }
        });
    }
}
