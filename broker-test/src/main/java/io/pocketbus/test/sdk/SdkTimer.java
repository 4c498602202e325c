package io.pocketbus.test.sdk;

import io.pocketbus.spi.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Delayed;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A timer of the SDK's that fires when its delay has passed on either clock. */
final class SdkTimer {
    private static final Duration AFTER_ADVANCE = Duration.ofMillis(100);

    private final SdkFollower follower;
    private final Kind kind;
    private final ScheduledExecutorService realClock;
    private final Supplier<Future<?>> submit;
    private final Runnable drop;
    private final boolean holdsUpTheTest;
    private volatile Instant dueOnVirtualTime = Instant.EPOCH;
    private boolean over;
    private Scheduler.@Nullable Cancellable onVirtualTime;
    private @Nullable Future<?> onRealTime;
    private @Nullable Future<?> submitted;

    /** Prepares a timer that submits its task, or drops it if it is a pause and the namespace has closed. */
    SdkTimer(
            SdkFollower follower,
            Kind kind,
            ScheduledExecutorService realClock,
            Supplier<Future<?>> submit,
            Runnable drop) {
        this.follower = follower;
        this.kind = kind;
        this.realClock = realClock;
        this.submit = submit;
        this.drop = drop;
        holdsUpTheTest = kind == Kind.BLOCKING_WAIT && follower.hooks.idleness().isOnTestThread();
    }

    /** Starts it, and returns the future through which Reactor cancels the timer or its task. */
    <V> ScheduledFuture<V> start(Duration delay) {
        arm(delay);
        return new Handle<>(this);
    }

    synchronized void fire() {
        if (!over) {
            disarm();
            if (kind == Kind.RENEWAL) {
                follower.lockEnds().renewalIsDue();
            }
            submitted = submit.get();
        }
    }

    private synchronized void arm(Duration delay) {
        Scheduler scheduler = follower.hooks.scheduler();
        if (kind == Kind.BLOCKING_WAIT) {
            dueOnVirtualTime = scheduler.now().plus(delay);
        }
        armOnRealTime(delay);
        if (scheduler.isVirtual() && follower.isOpen()) {
            onVirtualTime = scheduler.schedule(delay, kind.phase, this::fire);
        }
        if (kind == Kind.PAUSE) {
            follower.pauses.add(this);
        }
    }

    private synchronized void armOnRealTime(Duration delay) {
        if (!over) {
            onRealTime = realClock.schedule(this::realTimePassed, delay.toNanos(), TimeUnit.NANOSECONDS);
        }
    }

    private void realTimePassed() {
        if (kind == Kind.PAUSE && !follower.isOpen()) {
            // A client that its test left open would reconnect for ever, perhaps to the port of a later test.
            drop.run();
        } else if (kind != Kind.BLOCKING_WAIT && follower.hooks.idleness().isAdvancing()) {
            // Otherwise the virtual moment at which it fires would depend on how fast the machine is.
            armOnRealTime(AFTER_ADVANCE);
        } else {
            if (holdsUpTheTest) {
                Instant now = follower.hooks.scheduler().now();
                follower.hooks.idleness().waitEndedOnRealClock(Duration.between(now, dueOnVirtualTime));
            }
            fire();
        }
    }

    private void disarm() {
        over = true;
        follower.pauses.remove(this);
        if (onVirtualTime != null) {
            onVirtualTime.cancel();
        }
        if (onRealTime != null) {
            onRealTime.cancel(false);
        }
    }

    private synchronized void cancel(boolean mayInterrupt) {
        disarm();
        if (submitted != null) {
            submitted.cancel(mayInterrupt);
        }
    }

    /** What a timer is for. */
    enum Kind {
        /** The next renewal of a lock, or the limit of renewals. */
        RENEWAL(Scheduler.Phase.RENEWAL),
        /** A session's idle time-out. */
        IDLE_TIME_OUT(Scheduler.Phase.TIMEOUT),
        /** The longest wait of a blocking receive. */
        BLOCKING_WAIT(Scheduler.Phase.TIMEOUT),
        /** A pause before the SDK takes the next session or connects again, which waiting for idleness cuts short. */
        PAUSE(Scheduler.Phase.TIMEOUT);

        private final Scheduler.Phase phase;

        Kind(Scheduler.Phase phase) {
            this.phase = phase;
        }
    }

    /** Reactor only ever cancels the future of a task. */
    private static final class Handle<V> extends CompletableFuture<V> implements ScheduledFuture<V> {
        private final SdkTimer timer;

        Handle(SdkTimer timer) {
            this.timer = timer;
        }

        @Override
        public boolean cancel(boolean mayInterruptIfRunning) {
            timer.cancel(mayInterruptIfRunning);
            return super.cancel(mayInterruptIfRunning);
        }

        @Override
        public long getDelay(TimeUnit unit) {
            throw new UnsupportedOperationException("The timer follows two clocks.");
        }

        @Override
        public int compareTo(Delayed other) {
            throw new UnsupportedOperationException("The timer follows two clocks.");
        }
    }
}
