package io.pocketbus.amqp.transport;

import io.pocketbus.shaded.netty.channel.SingleThreadIoEventLoop;
import io.pocketbus.shaded.netty.channel.nio.NioIoHandler;
import io.pocketbus.shaded.netty.util.concurrent.FastThreadLocalThread;
import io.pocketbus.shaded.netty.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The endpoint's I/O thread, with its tasks and real-time timers. Only {@link #execute} may be called from elsewhere. */
public final class EventLoop {
    // A group of loops would report its end on a thread of Netty's that keeps the JVM alive for a second.
    private final SingleThreadIoEventLoop netty;
    private final long origin = System.nanoTime();
    private volatile @Nullable Thread thread;

    /** Prepares a thread that starts with its first task, and runs {@code onEnd} last, however it ends. */
    @SuppressWarnings("NullAway") // Netty takes null for a loop that is in no group.
    EventLoop(Runnable onEnd) {
        ThreadFactory oneDaemon = work -> {
            Runnable toTheEnd = () -> {
                try {
                    work.run();
                } finally {
                    onEnd.run();
                }
            };
            Thread made = new FastThreadLocalThread(toTheEnd, "pocketbus-amqp");
            made.setDaemon(true);
            thread = made;
            return made;
        };
        netty = new SingleThreadIoEventLoop(null, oneDaemon, NioIoHandler.newFactory());
    }

    /** Queues a task without blocking. Returns false, and never runs it, if the loop has ended. */
    public boolean execute(Runnable task) {
        try {
            netty.execute(task);
            return true;
        } catch (RejectedExecutionException ended) {
            return false;
        }
    }

    /** Runs the task after a delay in real time. */
    public Timer schedule(long delayMillis, Runnable task) {
        Future<?> scheduled = netty.schedule(task, delayMillis, TimeUnit.MILLISECONDS);
        return () -> scheduled.cancel(false);
    }

    /** Returns the real time that has passed since the loop was made. */
    public long millis() {
        return (System.nanoTime() - origin) / 1_000_000;
    }

    /** Runs the task once all input and tasks that are ready have been handled, which is what gathers writes. */
    void afterBatch(Runnable task) {
        if (!netty.isShutdown()) {
            netty.executeAfterEventLoopIteration(task);
        }
    }

    SingleThreadIoEventLoop netty() {
        return netty;
    }

    /** Ends the thread once the queued tasks have run. */
    void stop() {
        var unused = netty.shutdownGracefully(0, 0, TimeUnit.SECONDS);
    }

    void awaitEnd() throws InterruptedException {
        Thread started = thread;
        if (started != null) {
            started.join();
        }
    }

    /** A task that waits for its time. */
    public interface Timer {
        /** Calls it off, unless it has run. */
        void cancel();
    }
}
