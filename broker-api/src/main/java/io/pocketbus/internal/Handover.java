package io.pocketbus.internal;

import io.pocketbus.ServiceBusException;
import io.pocketbus.spi.Connection;
import io.pocketbus.spi.Scheduler;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Passes something that must not be lost, messages or a session, from the back end to a caller who may stop waiting.
 * A time-out is the cancellation of the back end's future; whatever won the race against it is used or given back.
 *
 * @param <S> what the back end gives
 * @param <T> what the caller gets
 */
public abstract class Handover<S, T> {
    private final Connection connection;
    private final BriefSpin spin = new BriefSpin();

    /** Creates a hand-over that follows the connection's time. */
    protected Handover(Connection connection) {
        this.connection = connection;
    }

    /** Makes the caller's result. From here on the hand-over is final. */
    protected abstract T accept(S value);

    /** Returns to the back end what the caller will never see. */
    protected abstract void giveBack(S value);

    /** Tells whether {@link #giveBack} is possible. If it is not, what has arrived is the caller's, wanted or not. */
    protected boolean canGiveBack() {
        return true;
    }

    /** Tells whether a result says that nothing came. */
    protected boolean isEmpty(T result) {
        return false;
    }

    /** Makes the caller's result, or throws, when nothing came in time. */
    protected abstract T timedOut();

    /** Blocks until the source is done or the wait, if there is one, has passed on either clock. */
    public final T await(CompletableFuture<S> source, @Nullable Duration maxWait) {
        Scheduler scheduler = connection.scheduler();
        boolean gotSomething = false;
        try {
            if (!source.isDone()) {
                block(source, maxWait == null ? null : atLeastShortest(maxWait));
            }
            scheduler.receivesOnThisThread(source);
            T result = finish(source);
            gotSomething = !isEmpty(result);
            return result;
        } finally {
            scheduler.receivedOnThisThread(gotSomething);
        }
    }

    /** Returns a future that ends as {@link #await} would, and loses nothing if the application ends it first. */
    public final CompletableFuture<T> async(CompletableFuture<S> source, @Nullable Duration maxWait) {
        Scheduler scheduler = connection.scheduler();
        if (maxWait != null && !source.isDone()) {
            cancelAfter(source, atLeastShortest(maxWait), scheduler);
        }
        HandoverFuture<S, T> result = new HandoverFuture<>(this, source);
        Calls.afterwards(source, scheduler, result::deliver);
        return result;
    }

    /** Returns a stand-in that can be cancelled without loss, for a call that the back end cannot call off. */
    public final CompletableFuture<S> cancellable(CompletableFuture<S> call) {
        if (call.isDone()) {
            return call;
        }
        if (!canGiveBack()) {
            return new Uncancellable<>(call);
        }
        CompletableFuture<S> standIn = call.copy();
        Calls.whenDone(standIn, () -> {
            if (standIn.isCancelled()) {
                Calls.afterwards(call, connection.scheduler(), () -> withdraw(call));
            }
        });
        return standIn;
    }

    /** Stops waiting for the source and gives back what it may already have. Returns false if that cannot be done. */
    public final boolean withdraw(CompletableFuture<S> source) {
        if (source.cancel(false) || source.isCompletedExceptionally()) {
            return true;
        }
        if (canGiveBack()) {
            giveBack(source.join());
        }
        return canGiveBack();
    }

    /** Returns the failure of a wait that was interrupted. */
    public static ServiceBusException interrupted() {
        return new ServiceBusException(
                "The thread was interrupted, so it stopped waiting. Nothing was received.", new InterruptedException());
    }

    final T finish(CompletableFuture<S> source) {
        return source.isCancelled() ? timedOut() : accept(Calls.await(source));
    }

    private void block(CompletableFuture<S> source, @Nullable Duration wait) {
        if (wait != null && wait.isZero()) {
            source.cancel(false);
            return;
        }
        Scheduler scheduler = connection.scheduler();
        Scheduler.Cancellable virtualTimer = wait != null && scheduler.isVirtual()
                ? scheduler.schedule(wait, Scheduler.Phase.TIMEOUT, new Timeout(source))
                : null;
        try {
            // Only now that its time-out is set may virtual time take this thread to be waiting, and move on.
            scheduler.receivesOnThisThread(source);
            spin.await(source);
            source.get(wait == null ? Long.MAX_VALUE : TimeUnit.NANOSECONDS.convert(wait), TimeUnit.NANOSECONDS);
        } catch (TimeoutException | ExecutionException | CancellationException e) {
            // Only a source that is still waiting is changed by this; finish() reports the outcome.
            source.cancel(false);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            if (virtualTimer != null) {
                virtualTimer.cancel();
            }
        }
        if (Thread.currentThread().isInterrupted() && withdraw(source)) {
            throw interrupted();
        }
    }

    private static void cancelAfter(CompletableFuture<?> source, Duration wait, Scheduler scheduler) {
        if (wait.isZero()) {
            source.cancel(false);
            return;
        }
        Timeout timeout = new Timeout(source);
        Calls.whenDone(source, scheduler.scheduleInRealTime(wait, timeout)::cancel);
        if (scheduler.isVirtual()) {
            Calls.whenDone(source, scheduler.schedule(wait, Scheduler.Phase.TIMEOUT, timeout)::cancel);
        }
    }

    private Duration atLeastShortest(Duration wait) {
        Duration shortest = connection.shortestWait();
        return wait.compareTo(shortest) < 0 ? shortest : wait;
    }

    /** Follows a call. Cancelling it waits for the call's end, and so always comes too late. */
    private static final class Uncancellable<S> extends CompletableFuture<S> {
        @SuppressWarnings("FutureReturnValueIgnored") // The callback passes on either outcome.
        Uncancellable(CompletableFuture<S> call) {
            call.whenComplete((value, failure) -> {
                if (failure == null) {
                    complete(value);
                } else {
                    completeExceptionally(failure);
                }
            });
        }

        @Override
        public boolean cancel(boolean mayInterruptIfRunning) {
            handle((value, failure) -> true).join();
            return false;
        }
    }

    private record Timeout(CompletableFuture<?> source) implements Runnable {
        @Override
        public void run() {
            source.cancel(false);
        }
    }
}
