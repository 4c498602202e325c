package io.pocketbus.core.time;

import io.pocketbus.spi.Scheduler.Cancellable;
import io.pocketbus.spi.Scheduler.Phase;
import java.time.Duration;
import java.time.Instant;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Time that moves only in {@link #advance}. It shares the monitor of its {@link Activities}, so that finding them quiet
 * and taking the next step are one action. Timers run outside that monitor, because they take the namespace's lock.
 */
public final class VirtualTimeline extends Timeline {
    private static final Duration RANGE = Duration.ofDays(290 * 365 + 72);

    private final TreeSet<Timer> timers = new TreeSet<>();
    private long timersCreated;
    private volatile long nanos;
    private volatile Duration patience = Duration.ofSeconds(1);

    /** Starts at the given instant. */
    public VirtualTimeline(Instant start) {
        super(start);
    }

    @Override
    public long nanos() {
        return nanos;
    }

    /** Sets how long, in real time, {@link #advance} waits for an activity that is blocked. */
    public void setPatience(Duration value) {
        patience = value;
    }

    /** Moves on by the duration, stopping at each timer on the way and letting the work that it causes finish. */
    public void advance(Duration duration) {
        long target = beginAdvance(duration);
        try {
            for (Runnable step = nextStep(target); step != null; step = nextStep(target)) {
                step.run();
            }
        } finally {
            activities.wakeCurrent();
        }
    }

    Cancellable schedule(NamespaceScheduler owner, long at, Phase phase, Runnable task) {
        synchronized (activities) {
            Timer timer = new Timer(owner, at, phase, timersCreated++, task);
            timers.add(timer);
            return timer;
        }
    }

    void cancelAll(NamespaceScheduler owner) {
        synchronized (activities) {
            timers.removeIf(timer -> timer.owner.equals(owner));
        }
    }

    private long beginAdvance(Duration duration) {
        synchronized (activities) {
            long target = duration.isNegative() ? Nanos.NEVER : Nanos.after(nanos, duration);
            if (target > RANGE.toNanos()) {
                throw new IllegalArgumentException("Virtual time moves only forward, and at most 290 years from its"
                        + " start, so it cannot advance by " + duration
                        + ". Start a VirtualTime at the instant instead.");
            }
            activities.sleepCurrentUntil(target);
            return target;
        }
    }

    /** Moves to the next timer up to the target and returns it to be run, or to the target and returns null. */
    private @Nullable Runnable nextStep(long target) {
        synchronized (activities) {
            while (true) {
                activities.awaitQuiet(this, target, patience);
                // A handler that advances less far than we do goes on from its own target, not from ours.
                long stop = Math.max(nanos, Math.min(target, activities.nextWaking(nanos)));
                if (!timers.isEmpty() && timers.first().at <= stop) {
                    Timer timer = timers.first();
                    timers.remove(timer);
                    moveTo(Math.max(nanos, timer.at));
                    Activities.Work running = activities.begin();
                    return () -> running.run(timer.task);
                }
                if (nanos >= target) {
                    return null;
                }
                moveTo(stop);
            }
        }
    }

    private void moveTo(long point) {
        nanos = point;
        activities.signal();
    }

    private final class Timer implements Cancellable, Comparable<Timer> {
        private final NamespaceScheduler owner;
        private final long at;
        private final Phase phase;
        private final long order;
        private final Runnable task;

        Timer(NamespaceScheduler owner, long at, Phase phase, long order, Runnable task) {
            this.owner = owner;
            this.at = at;
            this.phase = phase;
            this.order = order;
            this.task = task;
        }

        @Override
        public void cancel() {
            synchronized (activities) {
                timers.remove(this);
            }
        }

        @Override
        public int compareTo(Timer other) {
            if (at != other.at) {
                return Long.compare(at, other.at);
            }
            return phase != other.phase ? phase.compareTo(other.phase) : Long.compare(order, other.order);
        }
    }
}
