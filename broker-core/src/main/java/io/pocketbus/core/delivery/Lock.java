package io.pocketbus.core.delivery;

import io.pocketbus.core.collect.Chain;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.core.time.Nanos;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A receiver's lock on a message or on a session. It outlives its end, so that a late call can be told what happened.
 *
 * @param <L> which of the two
 */
abstract class Lock<L> extends Chain.Link<L> {
    private final Receiver receiver;
    private long until = Nanos.NEVER;
    private @Nullable String endedBecause;
    private @Nullable Duration expiredAfter;

    Lock(Receiver receiver) {
        this.receiver = receiver;
    }

    final Receiver receiver() {
        return receiver;
    }

    final long until() {
        return until;
    }

    void setUntil(long time) {
        until = time;
    }

    final boolean isHeld() {
        return endedBecause == null;
    }

    final void markEnded(String because) {
        endedBecause = because;
    }

    /** Remembers that the lock ran out now, having lasted so long. */
    final void markExpired(long now, Duration lockDuration) {
        until = now;
        expiredAfter = lockDuration;
    }

    /** Says why the lock is gone and, if it ran out, how to prevent that. */
    final String describeEnd(Context context) {
        return expiredAfter == null
                ? "is gone, because " + endedBecause + "."
                : "expired at " + context.instantAt(until) + "; the lock duration is " + expiredAfter
                        + ". If processing takes that long, renew the lock or raise the entity's lock duration.";
    }
}
