package io.pocketbus.test.sdk;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** The SDK's tasks that have been handed to a scheduler and have not begun. Once they run, they are activities. */
final class QueuedTasks {
    private static final long MOMENT_MILLIS = 10;

    private final Set<FollowedTask> tasks = new HashSet<>();

    synchronized void add(FollowedTask task) {
        tasks.add(task);
    }

    synchronized void remove(FollowedTask task) {
        if (tasks.remove(task)) {
            notifyAll();
        }
    }

    /** Waits a moment for them to begin, and tells whether none is left that could. */
    synchronized boolean awaitNone() {
        tasks.removeIf(FollowedTask::isLost);
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(MOMENT_MILLIS);
        while (!tasks.stream().allMatch(FollowedTask::isBehindOwnWork)) {
            if (!Monitors.waitUntil(this, deadline)) {
                return false;
            }
        }
        return true;
    }
}
