package io.pocketbus;

import io.pocketbus.internal.Arguments;
import io.pocketbus.internal.Calls;
import io.pocketbus.internal.processor.Pump;
import io.pocketbus.internal.processor.Run;
import io.pocketbus.spi.Handlers;
import io.pocketbus.spi.Scheduler;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Owns the receive loop: it calls a handler for each message, renews the lock while the handler runs, completes the
 * message after a normal return and abandons it after an exception, at once or after a {@link Retry}'s pause. It is
 * thread-safe.
 *
 * <p>Once started, it keeps the JVM alive until it is stopped, or its client or namespace is closed. No failure stops
 * it: each goes to the error handler, and one in receiving is followed by a pause of up to 30 seconds.
 */
public final class ServiceBusProcessor extends OpenHandles.Handle implements AutoCloseable {
    private static final Duration TIME_TO_GIVE_BACK = Duration.ofSeconds(1);

    private final Object lifecycle = new Object();
    private final ServiceBusClient client;
    private final Scheduler scheduler;
    private final Pump pump;
    /** Completes if a close runs out of time, after which nobody waits for the handlers. */
    private final CompletableFuture<Boolean> timedOut = new CompletableFuture<>();

    private int concurrency;
    private @Nullable Run run;
    /** Completes when every run so far has ended. */
    private CompletableFuture<Void> stopped = CompletableFuture.completedFuture(null);

    private boolean closed;

    ServiceBusProcessor(ServiceBusClient client, Pump pump, int concurrency) {
        this.client = client;
        this.pump = pump;
        this.concurrency = concurrency;
        scheduler = client.connection().scheduler();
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
            Run started = pump.newRun();
            CompletableFuture<Boolean> ended = new CompletableFuture<>();
            Scheduler.Cancellable shutdownHook = scheduler.onShutdown(started::stop);
            Calls.whenDone(started.finished(), () -> {
                try {
                    shutdownHook.cancel();
                    pump.afterRun();
                } finally {
                    ended.complete(true);
                }
            });
            run = started;
            stopped = CompletableFuture.allOf(stopped, ended);
            keepJvmAliveUntil(orTimedOut(ended));
            pump.staff(started, concurrency);
        }
    }

    /**
     * Stops taking messages, and waits until the running handlers have returned and their messages are settled. What
     * was fetched but not handled goes back uncounted, and what waits for a retry is abandoned at once. Inside a handler
     * it does not wait, since that could never end.
     *
     * @throws ServiceBusException if the thread is interrupted; the processor still stops
     */
    public void stop() {
        awaitOutsideHandlers(orTimedOut(requestStop()));
    }

    /** As {@link #stop()}, without blocking. */
    public CompletableFuture<Void> stopAsync() {
        return Calls.async(scheduler, this::requestStop);
    }

    /** Stops as {@link #stop()} does, for good. Closing twice is harmless. */
    @Override
    public void close() {
        awaitOutsideHandlers(orTimedOut(beginClosing()));
        client.awaitClosedLinks();
    }

    /**
     * Closes as {@link #close()} does, but waits for the running handlers only this long, on the real clock. Those that
     * are still running then are interrupted, and their locks are no longer renewed. Unless such a handler settles its
     * message itself, the message goes back uncounted when the handler ends, even if it returns normally. This call
     * waits up to one second more for that.
     *
     * @return whether every handler had ended in time; false inside a handler, where it neither waits nor interrupts
     * @throws ServiceBusException if the thread is interrupted; the processor still stops
     */
    public boolean close(Duration timeout) {
        Arguments.notNegative("timeout", timeout);
        boolean ended = awaitOutsideHandlers(beginClosing(), timeout, this::outOfTime);
        client.awaitClosedLinks();
        return ended;
    }

    /** Tells whether the processor is started and has not been told to stop. */
    public boolean isRunning() {
        synchronized (lifecycle) {
            return run != null && !run.isStopping();
        }
    }

    /** Changes {@code maxConcurrentCalls} or, on a session processor, {@code maxConcurrentSessions}, even while running. */
    public void updateConcurrency(int concurrency) {
        synchronized (lifecycle) {
            this.concurrency = Arguments.atLeast("concurrency", 1, concurrency);
            if (run != null) {
                pump.staff(run, concurrency);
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
        return pump.path().toString();
    }

    /** Returns the name that was chosen for this processor, or else the entity's path. */
    public String identifier() {
        return pump.identifier();
    }

    @Override
    public String toString() {
        return "ServiceBusProcessor[" + identifier() + "]";
    }

    /** Waits for processors to end, unless this thread may be one of those that have to finish first. */
    static void awaitOutsideHandlers(CompletableFuture<?> end) {
        if (!Handlers.isRunningOnThisThread()) {
            Calls.await(end);
        }
    }

    /** As {@link #awaitOutsideHandlers(CompletableFuture)}, with a limit. Tells whether they ended. */
    static boolean awaitOutsideHandlers(CompletableFuture<?> end, Duration timeout, Runnable outOfTime) {
        if (Handlers.isRunningOnThisThread()) {
            return end.isDone();
        }
        boolean ended = Calls.await(end, timeout);
        if (!ended) {
            outOfTime.run();
            // The namespace or the JVM is usually ended next, and a lock that is still held then counts as a delivery.
            Calls.await(end, TIME_TO_GIVE_BACK);
        }
        return ended;
    }

    @Override
    CompletableFuture<?> beginClosing() {
        synchronized (lifecycle) {
            closeNow();
            return stopped;
        }
    }

    @Override
    void outOfTime() {
        pump.interruptHandlers();
        client.handles().remove(this);
        timedOut.complete(true);
    }

    @Override
    void closeNow() {
        synchronized (lifecycle) {
            if (!closed) {
                closed = true;
                stopped = requestStop().thenRun(() -> {
                    pump.close();
                    client.handles().remove(this);
                });
            }
        }
    }

    private CompletableFuture<Void> requestStop() {
        synchronized (lifecycle) {
            if (run != null) {
                run.stop();
            }
            return stopped;
        }
    }

    private CompletableFuture<?> orTimedOut(CompletableFuture<?> end) {
        return CompletableFuture.anyOf(end, timedOut);
    }

    /** Handlers run on daemon threads, and an idle processor has none at all. */
    private void keepJvmAliveUntil(CompletableFuture<?> end) {
        Thread anchor = new Thread(end::join, "pocketbus-processor-" + identifier());
        anchor.setDaemon(false);
        anchor.start();
    }
}
