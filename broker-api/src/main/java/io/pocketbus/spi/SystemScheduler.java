package io.pocketbus.spi;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A scheduler on the real clock. Its threads are daemons that start when needed and end when idle. */
public class SystemScheduler implements Scheduler, AutoCloseable {
    private static final long IDLE_SECONDS = 10;

    private final String name;
    private final Set<ShutdownTask> shutdownTasks = new LinkedHashSet<>();
    private @Nullable ScheduledThreadPoolExecutor timers;
    private @Nullable ExecutorService workers;
    private boolean closed;

    /** Creates a scheduler whose threads carry the given name. */
    public SystemScheduler(String name) {
        this.name = name;
    }

    @Override
    public Instant now() {
        return Instant.now();
    }

    @Override
    public boolean isVirtual() {
        return false;
    }

    @Override
    public Cancellable schedule(Duration delay, Phase phase, Runnable task) {
        return scheduleInRealTime(delay, task);
    }

    @Override
    public final synchronized Cancellable scheduleInRealTime(Duration delay, Runnable task) {
        if (closed) {
            return () -> {};
        }
        if (timers == null) {
            timers = new ScheduledThreadPoolExecutor(1, work -> newThread("timer", work));
            timers.setRemoveOnCancelPolicy(true);
            timers.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
            timers.allowCoreThreadTimeOut(true);
        }
        Future<?> timer =
                timers.schedule(() -> runLogged(task), TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS);
        return () -> timer.cancel(false);
    }

    @Override
    public final void execute(Runnable task) {
        Activity activity = beginActivity();
        start(() -> activity.run(() -> runLogged(task)));
    }

    /** Returns an activity that nobody waits for. */
    @Override
    public Activity beginActivity() {
        return new Activity() {
            @Override
            public void run(Runnable work) {
                work.run();
            }

            @Override
            public void end() {}
        };
    }

    @Override
    public final Cancellable onShutdown(Runnable task) {
        ShutdownTask registration = new ShutdownTask(task);
        synchronized (this) {
            if (!closed) {
                shutdownTasks.add(registration);
                return registration;
            }
        }
        task.run();
        return registration;
    }

    /** Runs the shutdown tasks and cancels the timers. Work that has begun goes on to its end. */
    @Override
    public void close() {
        List<ShutdownTask> due;
        synchronized (this) {
            closed = true;
            due = new ArrayList<>(shutdownTasks);
            shutdownTasks.clear();
            if (timers != null) {
                timers.shutdownNow();
            }
            if (workers != null) {
                workers.shutdown();
            }
        }
        for (ShutdownTask registration : due) {
            runLogged(registration.task);
        }
    }

    private synchronized void start(Runnable work) {
        if (closed) {
            // A future that is failed by the closing itself still has to complete.
            newThread("worker", work).start();
            return;
        }
        if (workers == null) {
            workers = new ThreadPoolExecutor(
                    0,
                    Integer.MAX_VALUE,
                    IDLE_SECONDS,
                    TimeUnit.SECONDS,
                    new SynchronousQueue<>(),
                    worker -> newThread("worker", worker));
        }
        workers.execute(work);
    }

    private Thread newThread(String role, Runnable work) {
        Thread thread = new Thread(work, "pocketbus-" + name + "-" + role);
        thread.setDaemon(true);
        return thread;
    }

    private static void runLogged(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(SystemScheduler.class).error("A background task failed.", e);
        }
    }

    private final class ShutdownTask implements Cancellable {
        private final Runnable task;

        ShutdownTask(Runnable task) {
            this.task = task;
        }

        @Override
        public void cancel() {
            synchronized (SystemScheduler.this) {
                shutdownTasks.remove(this);
            }
        }
    }
}
