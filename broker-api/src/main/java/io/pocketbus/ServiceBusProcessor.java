package io.pocketbus;

import io.pocketbus.internal.Arguments;
import io.pocketbus.internal.Calls;
import io.pocketbus.internal.Worker;
import io.pocketbus.internal.WorkerGroup;
import io.pocketbus.spi.Scheduler;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Owns the receive loop: it calls a handler for each message, renews the lock while the handler runs, completes the
 * message after a normal return and abandons it after an exception. It is thread-safe.
 *
 * <p>Once started, it keeps the JVM alive until it is stopped, or its client or namespace is closed. No failure stops
 * it: each goes to the error handler, and one in receiving is followed by a pause of up to 30 seconds.
 */
public final class ServiceBusProcessor extends OpenHandles.Handle implements AutoCloseable {
    private final Object lifecycle = new Object();
    private final Pump pump;
    private @Nullable WorkerGroup workers;
    /** Completes when every run so far has ended. */
    private CompletableFuture<Void> stopped = CompletableFuture.completedFuture(null);

    private boolean closed;

    ServiceBusProcessor(Pump pump) {
        this.pump = pump;
    }

    /**
     * Starts handling messages, in the background. A stopped processor can be started again.
     *
     * @throws IllegalStateException if it is already running, or is closed
     */
    public void start() {
        synchronized (lifecycle) {
            if (closed) {
                throw new ClosedException(this + " is closed. Use stop() for a processor that is to start again.");
            }
            if (isRunning()) {
                throw new IllegalStateException(this + " is already running.");
            }
            pump.open();
            WorkerGroup run = new WorkerGroup();
            CompletableFuture<Boolean> ended = new CompletableFuture<>();
            Scheduler.Cancellable shutdownHook = pump.scheduler.onShutdown(run::stop);
            // The last worker to leave completes this future, so its callback is outside the back end.
            Calls.whenDone(run.finished(), () -> {
                try {
                    shutdownHook.cancel();
                    pump.afterRun();
                } finally {
                    ended.complete(true);
                }
            });
            workers = run;
            stopped = CompletableFuture.allOf(stopped, ended);
            keepJvmAliveUntil(ended);
            pump.staff(run);
        }
    }

    /**
     * Stops taking messages, and waits until the running handlers have returned and their messages are settled. What
     * was fetched but not handled goes back uncounted. Inside a handler it does not wait, since that could never end.
     *
     * @throws ServiceBusException if the thread is interrupted; the processor still stops
     */
    public void stop() {
        awaitOutsideHandlers(requestStop());
    }

    /** As {@link #stop()}, without blocking. */
    public CompletableFuture<Void> stopAsync() {
        return Calls.async(pump.scheduler, this::requestStop);
    }

    /** Stops as {@link #stop()} does, for good. Closing twice is harmless. */
    @Override
    public void close() {
        awaitOutsideHandlers(beginClosing());
        pump.client.awaitClosedLinks();
    }

    /** Tells whether the processor is started and has not been told to stop. */
    public boolean isRunning() {
        synchronized (lifecycle) {
            return workers != null && !workers.isStopping();
        }
    }

    /** Changes {@code maxConcurrentCalls} or, on a session processor, {@code maxConcurrentSessions}, even while running. */
    public void updateConcurrency(int concurrency) {
        synchronized (lifecycle) {
            pump.concurrency = Arguments.atLeast("concurrency", 1, concurrency);
            if (workers != null) {
                pump.staff(workers);
            }
        }
    }

    /** Changes {@code prefetchCount}, even while running. A session that is already held keeps its count. */
    public void updatePrefetchCount(int prefetchCount) {
        synchronized (lifecycle) {
            pump.prefetch(Arguments.prefetchCount(prefetchCount));
        }
    }

    /** Returns the path of what is read. */
    public String entityPath() {
        return pump.path.toString();
    }

    /** Returns the name that was chosen for this processor, or else the entity's path. */
    public String identifier() {
        return Objects.requireNonNullElse(pump.options.identifier, entityPath());
    }

    @Override
    public String toString() {
        return "ServiceBusProcessor[" + identifier() + "]";
    }

    /** Waits for a processor's end, unless this thread may be one of those that have to finish first. */
    static void awaitOutsideHandlers(CompletableFuture<?> end) {
        if (!Worker.isRunningHere()) {
            Calls.await(end);
        }
    }

    @Override
    CompletableFuture<?> beginClosing() {
        synchronized (lifecycle) {
            closeNow();
            return stopped;
        }
    }

    @Override
    void closeNow() {
        synchronized (lifecycle) {
            if (!closed) {
                closed = true;
                stopped = requestStop().thenRun(() -> {
                    pump.close();
                    pump.client.handles().remove(this);
                });
            }
        }
    }

    private CompletableFuture<Void> requestStop() {
        synchronized (lifecycle) {
            if (workers != null) {
                workers.stop();
            }
            return stopped;
        }
    }

    /** Handlers run on daemon threads, and an idle processor has none at all. */
    private void keepJvmAliveUntil(CompletableFuture<?> end) {
        Thread anchor = new Thread(end::join, "pocketbus-processor-" + identifier());
        anchor.setDaemon(false);
        anchor.start();
    }
}
