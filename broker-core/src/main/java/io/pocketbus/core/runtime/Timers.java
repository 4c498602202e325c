package io.pocketbus.core.runtime;

import io.pocketbus.core.collect.DeadlineHeap;
import io.pocketbus.core.time.Nanos;

/** Timers in order of time. Those of one instant fire in the order in which they were set. */
public final class Timers {
    /** Puts a timer ahead of all ordinary ones of its instant. */
    private static final long FIRST = Long.MIN_VALUE;

    private final OperationClock clock;
    private final DeadlineHeap<Timer> upcoming = new DeadlineHeap<>();
    private long timersSet;

    Timers(OperationClock clock) {
        this.clock = clock;
    }

    public long firstDeadline() {
        return upcoming.firstDeadline();
    }

    /** Returns the first deadline at which a timer will not fire in vain. */
    public long nextRealDeadline() {
        Timer first = upcoming.firstDueBy(Nanos.NEVER);
        while (first != null && first.catchUpWithTask()) {
            first = upcoming.firstDueBy(Nanos.NEVER);
        }
        return firstDeadline();
    }

    /** Fires the timers that are due, each with the clock set back to its own deadline. */
    public void fireDue() {
        long present = clock.now();
        try {
            for (Timer due = upcoming.firstDueBy(present); due != null; due = upcoming.firstDueBy(present)) {
                clock.set(upcoming.firstDeadline());
                due.fire();
            }
        } finally {
            clock.set(present);
        }
    }

    /** Fires the timers that are due, as if their time were the present. */
    public void fireDueLate() {
        for (Timer due = upcoming.firstDueBy(clock.now()); due != null; due = upcoming.firstDueBy(clock.now())) {
            due.fire();
        }
    }

    public void clear() {
        for (Timer any = upcoming.firstDueBy(Nanos.NEVER); any != null; any = upcoming.firstDueBy(Nanos.NEVER)) {
            any.cancel();
        }
    }

    /** Sets the timer, and returns its deadline. */
    long add(Timer timer, long time) {
        return add(timer, Math.max(time, clock.now()), timersSet++);
    }

    long addFirst(Timer timer) {
        return add(timer, clock.now(), FIRST + timersSet++);
    }

    void remove(Timer timer) {
        upcoming.remove(timer);
    }

    private long add(Timer timer, long deadline, long order) {
        upcoming.remove(timer);
        upcoming.add(timer, deadline, order);
        return deadline;
    }
}
