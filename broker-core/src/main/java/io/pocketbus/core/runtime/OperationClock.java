package io.pocketbus.core.runtime;

import io.pocketbus.core.time.Timeline;

/** The time of the present operation. It is read once, on entering, so that an operation happens at one instant. */
public final class OperationClock {
    private final Timeline timeline;
    private final NamespaceLock lock;
    private long now;

    OperationClock(Timeline timeline, NamespaceLock lock) {
        this.timeline = timeline;
        this.lock = lock;
        now = timeline.nanos();
    }

    public Timeline timeline() {
        return timeline;
    }

    public long now() {
        lock.assertHeld();
        return now;
    }

    /** Moves on to a reading of the timeline, unless another thread has brought a later one. */
    public void advanceTo(long reading) {
        now = Math.max(now, reading);
    }

    /** Lets a timer act at its own deadline, however late that is noticed. */
    void set(long time) {
        now = time;
    }
}
