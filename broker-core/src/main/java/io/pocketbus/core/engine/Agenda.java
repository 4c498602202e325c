package io.pocketbus.core.engine;

import io.pocketbus.core.time.Nanos;

/** Agenda in order of time. Those of one instant fire in the order in which they were set. */
public final class Agenda {
    /** Puts a timer ahead of all ordinary ones of its instant. */
    private static final long FIRST = Long.MIN_VALUE;

    private final OperationClock clock;
    private final DeadlineHeap<Alarm> upcoming = new DeadlineHeap<>();
    private long timersSet;

    Agenda(OperationClock clock) {
        this.clock = clock;
    }

    public long firstDeadline() {
        return upcoming.firstDeadline();
    }

    /** Returns the first deadline at which a timer will not fire in vain. */
    public long nextRealDeadline() {
        Alarm first = upcoming.firstDueBy(Nanos.NEVER);
        while (first != null && first.catchUpWithTask()) {
            first = upcoming.firstDueBy(Nanos.NEVER);
        }
        return firstDeadline();
    }

    /** Fires the timers that are due, each with the clock set back to its own deadline. */
    public void fireDue() {
        long present = clock.now();
        try {
            for (Alarm due = upcoming.firstDueBy(present); due != null; due = upcoming.firstDueBy(present)) {
                clock.set(upcoming.firstDeadline());
                due.fire();
            }
        } finally {
            clock.set(present);
        }
    }

    /** Fires the timers that are due, as if their time were the present. */
    public void fireDueLate() {
        for (Alarm due = upcoming.firstDueBy(clock.now()); due != null; due = upcoming.firstDueBy(clock.now())) {
            due.fire();
        }
    }

    public void clear() {
        for (Alarm any = upcoming.firstDueBy(Nanos.NEVER); any != null; any = upcoming.firstDueBy(Nanos.NEVER)) {
            any.cancel();
        }
    }

    /** Sets the timer, and returns its deadline. */
    long add(Alarm timer, long time) {
        return add(timer, Math.max(time, clock.now()), timersSet++);
    }

    long addFirst(Alarm timer) {
        return add(timer, clock.now(), FIRST + timersSet++);
    }

    void remove(Alarm timer) {
        upcoming.remove(timer);
    }

    private long add(Alarm timer, long deadline, long order) {
        upcoming.remove(timer);
        upcoming.add(timer, deadline, order);
        return deadline;
    }
}
