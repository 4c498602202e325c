package io.pocketbus.internal;

import io.pocketbus.AutoLockRenewFailedException;
import io.pocketbus.AutoLockRenewTimeoutException;
import io.pocketbus.ClosedException;
import io.pocketbus.Renewable;
import io.pocketbus.spi.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Renews one lock at a time, with a single timer and no thread. Moving on to another lock leaves the timer alone unless
 * it would be late: when it fires it looks at whatever is watched then, so quick handlers cost no timer each.
 */
public abstract class LockKeeper {
    /** An allowance that never runs out. */
    public static final Duration NO_LIMIT = ChronoUnit.FOREVER.getDuration();

    private static final Duration MARGIN = Duration.ofSeconds(10);
    private static final Duration SHORT_LOCK = Duration.ofMillis(10_500);
    private static final Duration PAUSE_IF_CLOCKS_DISAGREE = Duration.ofSeconds(1);

    private final Scheduler scheduler;
    private volatile @Nullable Watch current;
    /** The end of the lock for which the timer was set; null without a timer. */
    private volatile @Nullable Instant armedFor;

    private Scheduler.@Nullable Cancellable timer;

    /** A lock to keep for {@code allowance} from {@code since}. Its changing fields are guarded by the keeper. */
    private static final class Watch {
        final RenewableLock lock;
        Duration allowance;
        Instant since;
        Instant lockSeenAt;
        boolean renewing;
        boolean givenUp;

        Watch(RenewableLock lock, Duration allowance, Instant now) {
            this.lock = lock;
            this.allowance = allowance;
            since = now;
            lockSeenAt = now;
        }

        boolean awaitsRenewal() {
            return !renewing && !givenUp;
        }
    }

    /** Creates a keeper that follows the scheduler's time. */
    protected LockKeeper(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** Reports a renewal that failed. It runs on a thread where the application's code may run. */
    protected abstract void renewalFailed(Renewable target, AutoLockRenewFailedException failure);

    /** Tells whether renewals should go on. */
    protected abstract boolean isWanted();

    /** Notes that the keeper has given up the lock that it watched. */
    protected void ended() {}

    /** Gives the time from which the allowance counts, now that a renewal has shown how long the lock lasts. */
    protected Instant allowanceStart(Renewable target, Instant watchedSince, Duration lockDuration) {
        return watchedSince;
    }

    /** Keeps the lock from now on, for at most the allowance, in place of any other. */
    public final void watch(RenewableLock lock, Duration allowance) {
        Instant lockEnd = lock.lockedUntil();
        if (lockEnd == null) {
            return;
        }
        Watch present = current;
        if (present != null && present.lock.equals(lock)) {
            allowAfresh(present, allowance);
        } else {
            current = new Watch(lock, allowance, scheduler.now());
        }
        Instant armed = armedFor;
        if (armed == null || lockEnd.isBefore(armed)) {
            arm();
        }
    }

    /** Lets go of the lock, but leaves the timer for the next one. */
    public final void unwatch() {
        current = null;
    }

    /** Lets go of the lock and cancels the timer. */
    public final void stop() {
        current = null;
        arm();
        ended();
    }

    /** Keeps the time of the next renewal, which each message of a busy session would otherwise put off. */
    private synchronized void allowAfresh(Watch watch, Duration allowance) {
        watch.allowance = allowance;
        watch.since = scheduler.now();
        watch.givenUp = false;
    }

    private synchronized void arm() {
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
        // Cleared before the watch is read, so that a concurrent watch() is either seen here or arms for itself.
        armedFor = null;
        Watch watch = current;
        Instant lockEnd = watch == null ? null : watch.lock.lockedUntil();
        if (watch != null && lockEnd != null && watch.awaitsRenewal()) {
            Instant now = scheduler.now();
            Duration untilRenewal = Duration.between(now, renewalTime(watch, lockEnd));
            Duration left = allowanceLeft(watch, now);
            Duration delay = left.compareTo(untilRenewal) < 0 ? left : untilRenewal;
            armedFor = lockEnd;
            timer = scheduler.schedule(delay.isNegative() ? Duration.ZERO : delay, Scheduler.Phase.RENEWAL, this::fire);
        }
    }

    private synchronized void fire() {
        Watch watch = current;
        Instant lockEnd = watch == null ? null : watch.lock.lockedUntil();
        if (watch != null && lockEnd != null && watch.awaitsRenewal()) {
            Instant now = scheduler.now();
            if (!isWanted() || !watch.lock.canRenew()) {
                giveUp(watch);
            } else if (allowanceLeft(watch, now).compareTo(Duration.ZERO) <= 0) {
                watch.lock.renewalStopped(new AutoLockRenewTimeoutException("Automatic renewal stopped after its"
                        + " maximum of " + watch.allowance + ". Allow a longer duration, or finish sooner."));
                giveUp(watch);
            } else if (!now.isBefore(renewalTime(watch, lockEnd))) {
                renew(watch);
            }
        }
        arm();
    }

    private void renew(Watch watch) {
        watch.renewing = true;
        try {
            CompletableFuture<Instant> renewal = watch.lock.renew();
            Calls.afterwards(renewal, scheduler, () -> renewed(watch, renewal));
        } catch (RuntimeException e) {
            renewed(watch, CompletableFuture.failedFuture(e));
        }
    }

    private synchronized void renewed(Watch watch, CompletableFuture<Instant> renewal) {
        watch.renewing = false;
        try {
            Instant lockEnd = Calls.await(renewal);
            Instant now = scheduler.now();
            watch.lock.renewedUntil(lockEnd);
            watch.lockSeenAt = now;
            watch.since = allowanceStart(watch.lock.target(), watch.since, Duration.between(now, lockEnd));
        } catch (RuntimeException e) {
            // A renewal that lost a race with settling or closing is no failure.
            if (watch == current && watch.lock.lockedUntil() != null && !(e instanceof ClosedException)) {
                AutoLockRenewFailedException failure =
                        new AutoLockRenewFailedException("The lock could not be renewed. " + e.getMessage(), e);
                watch.lock.renewalStopped(failure);
                scheduler.execute(() -> renewalFailed(watch.lock.target(), failure));
            }
            giveUp(watch);
        }
        arm();
    }

    /** Leaves {@code current} alone, which another thread may have moved on. */
    private void giveUp(Watch watch) {
        watch.givenUp = true;
        ended();
    }

    private static Duration allowanceLeft(Watch watch, Instant now) {
        return now.isAfter(watch.since) ? watch.allowance.minus(Duration.between(watch.since, now)) : watch.allowance;
    }

    /** As in Python's client: when 10 seconds remain or, of a short lock, three quarters. */
    private static Instant renewalTime(Watch watch, Instant lockEnd) {
        Duration length = Duration.between(watch.lockSeenAt, lockEnd);
        if (length.compareTo(SHORT_LOCK) > 0) {
            return lockEnd.minus(MARGIN);
        }
        Duration quarter = length.dividedBy(4);
        return watch.lockSeenAt.plus(quarter.compareTo(Duration.ZERO) > 0 ? quarter : PAUSE_IF_CLOCKS_DISAGREE);
    }
}
