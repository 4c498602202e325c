package io.pocketbus.test.sdk;

import io.pocketbus.spi.Scheduler;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A task of Reactor's that runs with the lineage of whoever scheduled it, and as an activity if that was the SDK. */
final class FollowedTask implements Runnable {
    /** Reactor wraps a task and hands it to an executor in one call, which is how the executor learns of it. */
    private static final ThreadLocal<@Nullable FollowedTask> BEING_SCHEDULED = new ThreadLocal<>();

    /** Reactor drops a task without a word if its worker was disposed just before, as happens when a client closes. */
    private static final long DROPPED_AFTER_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    /** An executor that is older than the hooks does not tell when it takes, delays or drops a task. */
    private static final long LOST_ON_OLD_EXECUTOR_AFTER_NANOS = TimeUnit.SECONDS.toNanos(2);

    private static volatile boolean oldExecutorsAreInUse;

    /** The namespace that waits for it, or null if none does. */
    final @Nullable SdkFollower follower;

    private final Runnable task;
    private final Lineage lineage;
    private final long createdAt = System.nanoTime();
    private volatile @Nullable FollowedExecutor executor;

    private FollowedTask(Runnable task, Lineage lineage) {
        this.task = task;
        this.lineage = lineage;
        follower = lineage.fromSdk() ? lineage.follower() : null;
    }

    static Runnable wrap(Runnable task, Lineage lineage) {
        FollowedTask followed = new FollowedTask(task, lineage);
        followed.enqueue();
        BEING_SCHEDULED.set(followed.follower == null ? null : followed);
        return followed;
    }

    /** Returns the task that the executor is being handed, if a namespace waits for it. */
    static @Nullable FollowedTask claim(FollowedExecutor executor) {
        FollowedTask task = BEING_SCHEDULED.get();
        if (task != null) {
            BEING_SCHEDULED.remove();
            task.executor = executor;
        }
        return task;
    }

    void enqueue() {
        if (follower != null) {
            follower.queued.add(this);
        }
    }

    void dequeue() {
        if (follower != null) {
            follower.queued.remove(this);
        }
    }

    /** Tells whether it will never run. If no executor has claimed it, only the time that has passed can tell. */
    boolean isLost() {
        FollowedExecutor known = executor;
        long patience = oldExecutorsAreInUse ? LOST_ON_OLD_EXECUTOR_AFTER_NANOS : DROPPED_AFTER_NANOS;
        return known == null ? System.nanoTime() - createdAt > patience : known.isShutdown();
    }

    /** Tells whether its thread is taken by other work of its namespace, which is waited for or asleep itself. */
    boolean isBehindOwnWork() {
        FollowedExecutor known = executor;
        FollowedTask ahead = known == null ? null : known.running;
        return ahead != null && follower != null && follower.equals(ahead.follower);
    }

    @Override
    public void run() {
        Lineage before = lineage.adopt();
        FollowedExecutor known = executor;
        try {
            if (follower == null || (known != null && known.isIoThread())) {
                task.run();
            } else {
                Scheduler.Activity activity = follower.hooks.scheduler().beginActivity();
                dequeue();
                activity.run(() -> runOn(known));
            }
        } finally {
            before.adopt();
        }
    }

    private void runOn(@Nullable FollowedExecutor known) {
        if (known == null) {
            oldExecutorsAreInUse = true;
            task.run();
            return;
        }
        known.running = this;
        try {
            task.run();
        } finally {
            known.running = null;
        }
    }
}
