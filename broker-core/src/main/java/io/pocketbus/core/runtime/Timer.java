package io.pocketbus.core.runtime;

import io.pocketbus.core.collect.DeadlineHeap;
import io.pocketbus.core.time.Nanos;

/**
 * One deadline among a namespace's {@link Timers}. An owner of many deadlines keeps one timer, set no later than the
 * first of them, and lets it fire in vain if that one has gone. So settling a message costs the timers nothing.
 */
public final class Timer extends DeadlineHeap.Entry {
    private final Timers timers;
    private final Task task;
    private long deadline = Nanos.NEVER;

    public Timer(Timers timers, Task task) {
        this.timers = timers;
        this.task = task;
    }

    /** Makes sure that it fires no later than the given time, or at the end of this operation if that is past. */
    public void fireBy(long time) {
        if (time < deadline) {
            deadline = timers.add(this, time);
        }
    }

    /** Has it fire once the present step is done, ahead of the other timers that are due at this instant. */
    public void fireNext() {
        deadline = timers.addFirst(this);
    }

    public void cancel() {
        timers.remove(this);
        deadline = Nanos.NEVER;
    }

    /** Moves a timer that would fire in vain on to its task's real deadline, and tells whether it had to. */
    boolean catchUpWithTask() {
        long real = task.deadline();
        if (real <= deadline) {
            return false;
        }
        cancel();
        fireBy(real);
        return true;
    }

    void fire() {
        cancel();
        task.onTimer();
    }

    /** What a timer does. */
    public interface Task {
        /** Acts on what is due, and sets the timer again if more is to come. */
        void onTimer();

        /** Returns when something is really due. A task whose timer is never early need not say. */
        default long deadline() {
            return Long.MIN_VALUE;
        }
    }
}
