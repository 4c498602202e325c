package io.pocketbus;

import io.pocketbus.internal.RenewableLock;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;

/** A lock that is renewed through the given receiver. */
record ReceiverLock(ServiceBusReceiver receiver, Renewable target) implements RenewableLock {
    @Override
    public boolean canRenew() {
        return !receiver.isClosed();
    }

    @Override
    public CompletableFuture<Instant> renew() {
        return target.requestRenewal(receiver);
    }

    @Override
    public void renewedUntil(Instant lockEnd) {
        target.renewedUntil(lockEnd);
    }

    @Override
    public void renewalStopped(ServiceBusException reason) {
        target.autoRenewError(reason);
    }
}
