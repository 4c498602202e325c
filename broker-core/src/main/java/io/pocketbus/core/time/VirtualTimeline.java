package io.pocketbus.core.time;

import io.pocketbus.spi.Scheduler.Cancellable;
import io.pocketbus.spi.Scheduler.Phase;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Time that moves only in {@link #advance}. It shares the monitor of its {@link Activities}, so that a step is taken
 * only while they are still quiet. Timers run outside that monitor, because they take the namespace's lock.
 */
public final class VirtualTimeline extends Timeline {
    private static final Duration RANGE = Duration.ofDays(290 * 365 + 72);

    private final TreeSet<Timer> timers = new TreeSet<>();
    private final AtomicInteger advancing = new AtomicInteger();
    /** A namespace sets a timer only for a deadline that a caller is waiting on, and applies the rest when next used. */
    private final Map<NamespaceScheduler, LongSupplier> namespaceDeadlines = new ConcurrentHashMap<>();

    private long timersCreated;
    private volatile long nanos;
    private volatile @Nullable Duration blockedHandlerWait;

    /** Starts at the given instant. */
    public VirtualTimeline(Instant start) {
        super(start);
    }

    @Override
    public long nanos() {
        return nanos;
    }

    /** Sets after how long {@link #advance} goes on without a blocked handler. With null, it fails instead. */
    public void blockedHandlerWait(@Nullable Duration wait) {
        blockedHandlerWait = wait;
    }

    /** Returns after how long {@link #advance} goes on without a blocked handler, or null if it never does. */
    public @Nullable Duration blockedHandlerWait() {
        return blockedHandlerWait;
    }

    /** Tells whether any thread is inside {@link #advance}. */
    public boolean isAdvancing() {
        return advancing.get() > 0;
    }

    /** Moves on by the duration, stopping at each timer on the way and letting the work that it causes finish. */
    public void advance(Duration duration) {
        long target = beginAdvance(duration);
        advancing.incrementAndGet();
        try {
            Wait wait = new StepWait(this, target);
            for (Runnable step = nextStep(wait, target); step != null; step = nextStep(wait, target)) {
                step.run();
            }
        } finally {
            advancing.decrementAndGet();
            activities.sleepCurrentUntil(Work.AWAKE);
        }
    }

    /** Returns how far off the first timer or deadline of a namespace is, or null if there is none. */
    public @Nullable Duration untilNextDeadline() {
        long next = nextNamespaceDeadline();
        synchronized (activities) {
            next = timers.isEmpty() ? next : Math.min(next, timers.first().at);
            return next > RANGE.toNanos() ? null : Duration.ofNanos(Math.max(0, next - nanos));
        }
    }

    void watchDeadlines(NamespaceScheduler owner, LongSupplier nextDeadline) {
        namespaceDeadlines.put(owner, nextDeadline);
    }

    Cancellable schedule(NamespaceScheduler owner, long at, Phase phase, Runnable task) {
        synchronized (activities) {
            Timer timer = new Timer(owner, at, phase, timersCreated++, task);
            timers.add(timer);
            return () -> cancel(timer);
        }
    }

    void cancelAll(NamespaceScheduler owner) {
        namespaceDeadlines.remove(owner);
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
    private @Nullable Runnable nextStep(Wait wait, long target) {
        while (true) {
            long quietAt = wait.untilQuiet();
            // A consumer that polls is not waiting on anything, so no timer would stop time for it.
            long limit = activities.hasReceiveLoop() ? Math.min(target, nextNamespaceDeadline()) : target;
            synchronized (activities) {
                if (activities.changes != quietAt) {
                    continue;
                }
                // A handler that advances less far than we do goes on from its own target, not from ours.
                long stop = Math.max(nanos, Math.min(limit, activities.nextWaking(nanos)));
                if (!timers.isEmpty() && timers.first().at <= stop) {
                    Timer timer = timers.first();
                    timers.remove(timer);
                    moveTo(Math.max(nanos, timer.at));
                    Work running = activities.begin(Work.Kind.ANNOUNCED);
                    return () -> running.run(timer.task);
                }
                if (nanos >= target) {
                    return null;
                }
                moveTo(stop);
            }
        }
    }

    long nextNamespaceDeadline() {
        long next = Nanos.NEVER;
        for (LongSupplier deadline : namespaceDeadlines.values()) {
            try {
                next = Math.min(next, deadline.getAsLong());
            } catch (IllegalStateException closedMeanwhile) {
                // It has no more deadlines.
            }
        }
        return next;
    }

    private void moveTo(long point) {
        nanos = point;
        activities.noteChange();
    }

    private void cancel(Timer timer) {
        synchronized (activities) {
            timers.remove(timer);
        }
    }

    private record Timer(NamespaceScheduler owner, long at, Phase phase, long order, Runnable task)
            implements Comparable<Timer> {
        @Override
        public int compareTo(Timer other) {
            if (at != other.at) {
                return Long.compare(at, other.at);
            }
            return phase != other.phase ? phase.compareTo(other.phase) : Long.compare(order, other.order);
        }
    }
}
