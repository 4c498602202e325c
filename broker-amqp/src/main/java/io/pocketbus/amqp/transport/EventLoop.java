package io.pocketbus.amqp.transport;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;

/** The endpoint's I/O thread, with its tasks and real-time timers. Only {@link #execute} and {@link #stop} may be called from elsewhere. */
public final class EventLoop {
    private final Selector selector;
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean awake = new AtomicBoolean(true);
    private final TreeSet<Timer> timers = new TreeSet<>();
    private final Queue<Runnable> endOfTurn = new ArrayDeque<>();
    private final long origin = System.nanoTime();
    private long timersMade;
    private volatile boolean stopping;
    private volatile boolean stopped;

    EventLoop() throws IOException {
        selector = Selector.open();
    }

    /** Queues a task without blocking. Returns false, and never runs it, if the loop has ended. */
    public boolean execute(Runnable task) {
        tasks.add(task);
        if (!awake.getAndSet(true)) {
            selector.wakeup();
        }
        return !(stopped && tasks.remove(task));
    }

    /** Runs the task after a delay in real time. */
    public Timer schedule(long delayMillis, Runnable task) {
        Timer timer = new Timer(millis() + delayMillis, timersMade++, task);
        timers.add(timer);
        return timer;
    }

    /** Returns the real time that has passed since the loop was made. */
    public long millis() {
        return (System.nanoTime() - origin) / 1_000_000;
    }

    /** Runs the task once everything that is ready has been handled, which is what batches writes. */
    void atEndOfTurn(Runnable task) {
        endOfTurn.add(task);
    }

    SelectionKey register(SelectableChannel channel, int interest, Runnable onReady) throws IOException {
        return channel.configureBlocking(false).register(selector, interest, onReady);
    }

    void stop() {
        stopping = true;
        selector.wakeup();
    }

    /** Serves until it is stopped, then runs {@code cleanUp}. */
    void run(Runnable cleanUp) {
        try {
            while (!stopping) {
                turn();
            }
        } catch (IOException e) {
            throw new UncheckedIOException("The AMQP endpoint can no longer wait for its sockets.", e);
        } finally {
            cleanUp.run();
            stopped = true;
            drain(tasks);
            close();
        }
    }

    void close() {
        Sockets.close(selector);
    }

    private void turn() throws IOException {
        awake.set(false);
        long wait = timers.isEmpty() ? Long.MAX_VALUE : timers.first().due - millis();
        if (wait <= 0 || !tasks.isEmpty()) {
            selector.selectNow(this::ready);
        } else {
            selector.select(this::ready, wait == Long.MAX_VALUE ? 0 : wait);
        }
        awake.set(true);
        drain(tasks);
        for (long now = millis(); !timers.isEmpty() && timers.first().due <= now; ) {
            Timer timer = timers.first();
            timer.cancel();
            timer.task.run();
        }
        drain(endOfTurn);
    }

    private void ready(SelectionKey key) {
        awake.set(true);
        if (key.isValid()) {
            ((Runnable) key.attachment()).run();
        }
    }

    private static void drain(Queue<Runnable> queue) {
        for (Runnable task = queue.poll(); task != null; task = queue.poll()) {
            task.run();
        }
    }

    /** A task that waits for its time. */
    public final class Timer implements Comparable<Timer> {
        private final long due;
        private final long order;
        private final Runnable task;

        private Timer(long due, long order, Runnable task) {
            this.due = due;
            this.order = order;
            this.task = task;
        }

        /** Calls it off, unless it has run. */
        public void cancel() {
            timers.remove(this);
        }

        @Override
        public int compareTo(Timer other) {
            return due != other.due ? Long.compare(due, other.due) : Long.compare(order, other.order);
        }
    }
}
