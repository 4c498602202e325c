package io.pocketbus.core.delivery;

import io.pocketbus.core.collect.Chain;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.core.runtime.Timer;
import io.pocketbus.core.time.Nanos;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sub-queue's locks on messages, or on sessions. They all last equally long, since a change of the entity's settings
 * takes them away, so the order in which they were taken or renewed is the order in which they expire.
 *
 * @param <L> the kind of lock
 */
abstract class Locks<L extends Lock<L>> implements Timer.Task {
    private final Context context;
    private final Chain<L> held = new Chain<>();
    private final Timer timer;

    Locks(Context context) {
        this.context = context;
        timer = new Timer(context.timers(), this);
    }

    /**
     * Ends a lock whose time is up, and {@linkplain #remove removes} it. A message's goes to {@code
     * Lifecycle.lockExpired}; so does each unsettled message of a session whose lock it was.
     */
    abstract void expire(L lock);

    /** Starts a lock, which lasts the entity's lock duration (LCK-1, SES-11). */
    final void start(L lock, long lockNanos) {
        held.add(lock);
        lock.setUntil(context.now() + lockNanos);
        timer.fireBy(lock.until());
    }

    /** A renewal restarts the lock from now (LCK-6). */
    final void renew(L lock, long lockNanos) {
        held.remove(lock);
        start(lock, lockNanos);
    }

    final int count() {
        return held.size();
    }

    final void remove(L lock) {
        held.remove(lock);
    }

    /** Returns one connection's locks, or with null everybody's. */
    final List<L> heldBy(Receiver.@Nullable Owner connection) {
        List<L> found = held.toList();
        found.removeIf(lock -> !lock.receiver().belongsTo(connection));
        return found;
    }

    /** Cancels the timer when no locks are left, or it would keep a deleted entity in memory until it fired. */
    final void stopTimer() {
        timer.cancel();
    }

    /** Expires the locks that are due. There may be none, since ending or renewing a lock leaves the timer as it is. */
    @Override
    public final void onTimer() {
        for (L lock = held.first(); lock != null; lock = held.first()) {
            if (lock.until() > context.now()) {
                timer.fireBy(lock.until());
                return;
            }
            expire(lock);
        }
    }

    @Override
    public final long deadline() {
        L first = held.first();
        return first == null ? Nanos.NEVER : first.until();
    }
}
