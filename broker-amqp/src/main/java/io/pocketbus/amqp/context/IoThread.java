package io.pocketbus.amqp.context;

import io.pocketbus.amqp.errors.Failure;
import io.pocketbus.amqp.transport.EventLoop;
import io.pocketbus.amqp.transport.FrameSocket;
import io.pocketbus.spi.Scheduler;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Brings the broker's results and real-time timers onto the thread that serves a connection. */
public final class IoThread {
    private final FrameSocket socket;
    private final Scheduler scheduler;

    IoThread(FrameSocket socket, Scheduler scheduler) {
        this.socket = socket;
        this.scheduler = scheduler;
    }

    /** Makes a call to the broker, and gives its result or failure on the I/O thread: at once, if it has one. */
    public <T extends @Nullable Object> void call(
            Supplier<CompletableFuture<T>> operation, Consumer<T> onSuccess, Consumer<Failure> onFailure) {
        T result;
        try {
            CompletableFuture<T> future = operation.get();
            if (!future.isDone()) {
                whenDone(future, () -> call(() -> future, onSuccess, onFailure));
                return;
            }
            result = future.join();
        } catch (RuntimeException e) {
            onFailure.accept(Failure.of(e));
            return;
        }
        onSuccess.accept(result);
    }

    /** Returns a future that completes as the given one does, but on the I/O thread. */
    public <T extends @Nullable Object> CompletableFuture<T> resultOf(CompletableFuture<T> future) {
        if (future.isDone()) {
            return future;
        }
        CompletableFuture<T> here = new CompletableFuture<>();
        whenDone(future, () -> {
            try {
                here.complete(future.join());
            } catch (CompletionException e) {
                here.completeExceptionally(e);
            }
        });
        return here;
    }

    /**
     * Runs the task on the I/O thread once the future is done, unless it was cancelled. Futures complete under the
     * engine's lock, so all that happens there is queueing; the activity keeps the namespace busy meanwhile.
     */
    public void whenDone(CompletableFuture<?> future, Runnable task) {
        var unused = future.whenComplete((result, failure) -> {
            if (!(failure instanceof CancellationException)) {
                Scheduler.Activity queued = scheduler.beginActivity();
                if (!socket.loop().execute(() -> queued.run(() -> socket.guard(task)))) {
                    queued.end();
                }
            }
        });
    }

    /** Runs the task after a delay in real time. */
    public EventLoop.Timer schedule(long delayMillis, Runnable task) {
        return socket.loop().schedule(delayMillis, () -> socket.guard(task));
    }

    /** Returns the real time, counted from an arbitrary start. */
    public long millis() {
        return socket.loop().millis();
    }
}
