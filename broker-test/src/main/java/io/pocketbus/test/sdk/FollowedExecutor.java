package io.pocketbus.test.sdk;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;

/** One thread of a Reactor scheduler. It tells queued tasks from delayed ones, and passes others' tasks straight on. */
final class FollowedExecutor extends AbstractExecutorService implements ScheduledExecutorService {
    /** The task of the SDK's that this thread is running. */
    volatile @Nullable FollowedTask running;

    private final ScheduledExecutorService real;
    private final boolean ioThread;
    private volatile @Nullable SdkFollower connectionOf;
    private volatile @Nullable Thread thread;

    FollowedExecutor(ScheduledExecutorService real, boolean ioThread) {
        this.real = real;
        this.ioThread = ioThread;
    }

    boolean isIoThread() {
        return ioThread;
    }

    boolean isCurrentThread() {
        return Thread.currentThread().equals(thread);
    }

    @Override
    public <T> Future<T> submit(Callable<T> callable) {
        FollowedTask task = FollowedTask.claim(this);
        if (task == null || task.follower == null) {
            return real.submit(callable);
        }
        if (ioThread) {
            task.dequeue();
            return submitTurn(task.follower, callable);
        }
        if (SdkDelay.beingScheduled() == SdkTimer.Kind.PAUSE && !task.follower.isOpen()) {
            task.dequeue();
            drop(callable);
            return new FutureTask<>(callable);
        }
        return submit(task, callable);
    }

    /** Queues a task that stops being waited for if it is cancelled. */
    <T> Future<T> submit(FollowedTask task, Callable<T> callable) {
        FutureTask<T> future = new FutureTask<>(callable) {
            @Override
            protected void done() {
                task.dequeue();
            }
        };
        try {
            real.execute(future);
        } catch (RuntimeException rejected) {
            task.dequeue();
            throw rejected;
        }
        return future;
    }

    @Override
    public <V> ScheduledFuture<V> schedule(Callable<V> callable, long delay, TimeUnit unit) {
        FollowedTask task = claimDelayed();
        if (ioThread) {
            // The only task that is ever delayed here is the one that frees a closed connection.
            endConnection();
        }
        SdkTimer.Kind kind = task == null || ioThread ? null : SdkDelay.kindOfTimerBeingScheduled();
        if (task == null || task.follower == null || kind == null) {
            return real.schedule(callable, delay, unit);
        }
        Supplier<Future<?>> submit = () -> {
            task.enqueue();
            return submit(task, callable);
        };
        return new SdkTimer(task.follower, kind, real, submit, () -> drop(callable))
                .start(Duration.ofNanos(unit.toNanos(delay)));
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable command, long delay, TimeUnit unit) {
        claimDelayed();
        return real.schedule(command, delay, unit);
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable command, long first, long period, TimeUnit unit) {
        claimDelayed();
        return real.scheduleAtFixedRate(command, first, period, unit);
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable command, long first, long delay, TimeUnit unit) {
        claimDelayed();
        return real.scheduleWithFixedDelay(command, first, delay, unit);
    }

    @Override
    public void execute(Runnable command) {
        real.execute(command);
    }

    @Override
    public void shutdown() {
        endConnection();
        real.shutdown();
    }

    @Override
    public List<Runnable> shutdownNow() {
        endConnection();
        return real.shutdownNow();
    }

    @Override
    public boolean isShutdown() {
        return real.isShutdown();
    }

    @Override
    public boolean isTerminated() {
        return real.isTerminated();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return real.awaitTermination(timeout, unit);
    }

    /** Tells Reactor that a task will never run, or it would count this thread as taken for good. */
    private static void drop(Callable<?> task) {
        if (task instanceof Disposable disposable) {
            disposable.dispose();
        }
    }

    private @Nullable FollowedTask claimDelayed() {
        FollowedTask task = FollowedTask.claim(this);
        if (task != null) {
            task.dequeue();
        }
        return task;
    }

    private <T> Future<T> submitTurn(SdkFollower follower, Callable<T> turn) {
        if (connectionOf == null) {
            connectionOf = follower;
            follower.ioThreads.started(this);
            follower.connectionStarted();
        }
        return real.submit(() -> {
            thread = Thread.currentThread();
            try {
                return turn.call();
            } finally {
                follower.ioThreads.turned(this);
            }
        });
    }

    private void endConnection() {
        SdkFollower follower = connectionOf;
        if (follower != null) {
            follower.ioThreads.ended(this);
        }
    }
}
