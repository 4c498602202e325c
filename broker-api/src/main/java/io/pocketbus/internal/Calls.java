package io.pocketbus.internal;

import io.pocketbus.ServiceBusException;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.Scheduler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns a back end's future into a blocking call, or into a future that is safe to give to the application. */
public final class Calls {
    private Calls() {}

    /** Waits for the result. A failure is thrown as the back end made it. */
    public static <T extends @Nullable Object> T await(CompletableFuture<T> future) {
        try {
            // Unlike get, join is sure to ignore an interrupt when the call has already taken effect.
            return future.isDone() ? future.join() : future.get();
        } catch (ExecutionException | CompletionException e) {
            throw unwrap(e);
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    /** Waits for at most the time-out, on the real clock, and tells whether the future is done. */
    public static boolean await(CompletableFuture<?> future, Duration timeout) {
        try {
            future.get(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
            return true;
        } catch (TimeoutException e) {
            return false;
        } catch (ExecutionException e) {
            throw unwrap(e);
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    private static ServiceBusException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new ServiceBusException(
                "The thread was interrupted while it waited for the broker. The call may still take effect.", cause);
    }

    /** Makes the call and gives its result. */
    public static <T extends @Nullable Object> CompletableFuture<T> async(
            Scheduler scheduler, Supplier<CompletableFuture<T>> call) {
        return async(scheduler, call, Calls::await);
    }

    /**
     * Makes the call and, once its future is done, gives what {@code finish} makes of that. Both {@code finish} and the
     * application's callbacks run outside the back end.
     */
    public static <S extends @Nullable Object, T extends @Nullable Object> CompletableFuture<T> async(
            Scheduler scheduler, Supplier<CompletableFuture<S>> call, Function<CompletableFuture<S>, T> finish) {
        CompletableFuture<S> source = start(call);
        CompletableFuture<T> result = new CompletableFuture<>();
        afterwards(source, scheduler, () -> {
            try {
                result.complete(finish.apply(source));
            } catch (RuntimeException e) {
                result.completeExceptionally(e);
            }
        });
        return result;
    }

    /** Makes the call, moving a broker's failure that it throws into the future. */
    public static <T extends @Nullable Object> CompletableFuture<T> start(Supplier<CompletableFuture<T>> call) {
        try {
            return call.get();
        } catch (ServiceBusException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Asks the link for messages, moving any failure that it throws into the future. */
    public static CompletableFuture<List<Delivery>> attemptReceive(ReceiverLink link, int maxCount) {
        try {
            return link.receive(maxCount);
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Runs the task outside the back end when the future is done: on this thread if it already is. */
    public static void afterwards(CompletableFuture<?> future, Executor executor, Runnable task) {
        if (future.isDone()) {
            task.run();
        } else {
            whenDone(future, () -> executor.execute(task));
        }
    }

    /** Runs the task on whichever thread completes the future, so the task must only hand work on. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task reads the outcome from the original future.
    public static void whenDone(CompletableFuture<?> future, Runnable task) {
        future.handle((value, failure) -> {
            task.run();
            return null;
        });
    }

    /** Returns the failure without the wrappers that futures put around it. */
    public static RuntimeException unwrap(Throwable failure) {
        Throwable cause = failure.getCause();
        if (cause != null && (failure instanceof ExecutionException || failure instanceof CompletionException)) {
            return unwrap(cause);
        }
        return failure instanceof RuntimeException unchecked
                ? unchecked
                : new ServiceBusException("The back end failed: " + failure, failure);
    }
}
