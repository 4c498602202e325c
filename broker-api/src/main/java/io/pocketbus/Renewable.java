package io.pocketbus;

import io.pocketbus.internal.LockKeeper;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Something held under a lock that can be renewed: a received message or a session. */
public abstract sealed class Renewable permits ServiceBusReceivedMessage, ServiceBusSession {
    private volatile @Nullable ServiceBusException autoRenewError;

    private volatile @Nullable LockKeeper keeper;

    Renewable() {}

    /** Returns when the lock ends, as of its latest renewal; null if there is no lock to renew. */
    public abstract @Nullable Instant lockedUntil();

    /** Returns why automatic renewal stopped, if it failed or ran for as long as it was allowed to. */
    public final @Nullable ServiceBusException autoRenewError() {
        return autoRenewError;
    }

    /** Returns when the lock was first due to end. */
    abstract Instant firstLockEnd();

    abstract CompletableFuture<Instant> requestRenewal(ServiceBusReceiver receiver);

    abstract void renewedUntil(Instant lockEnd);

    /** Puts the lock in the care of an {@link AutoLockRenewer}'s keeper, in place of any earlier one. */
    final void keepWith(LockKeeper next) {
        stopKeeping();
        autoRenewError = null;
        keeper = next;
    }

    final void stopKeeping() {
        LockKeeper present = keeper;
        if (present != null) {
            keeper = null;
            present.stop();
        }
    }

    final void autoRenewError(@Nullable ServiceBusException error) {
        autoRenewError = error;
    }

    /** Returns the failure to throw: if it is a lost lock, with the reason that renewal stopped as its cause. */
    final RuntimeException explain(RuntimeException failure) {
        ServiceBusException cause = autoRenewError;
        if (cause != null && failure instanceof MessageLockLostException) {
            return new MessageLockLostException(String.valueOf(failure.getMessage()), cause);
        }
        if (cause != null && failure instanceof SessionLockLostException) {
            return new SessionLockLostException(String.valueOf(failure.getMessage()), cause);
        }
        return failure;
    }
}
