package io.pocketbus.internal;

import io.pocketbus.Renewable;
import io.pocketbus.ServiceBusException;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The lock of a message or a session, with the receiver that can renew it. Two for the same lock are equal. */
public interface RenewableLock {
    /** Returns the message or session. */
    Renewable target();

    /** Returns when the lock ends, or null once there is none to renew. */
    default @Nullable Instant lockedUntil() {
        return target().lockedUntil();
    }

    /** Tells whether the receiver is still open. */
    boolean canRenew();

    /** Asks the back end to restart the lock, and gives its new end. */
    CompletableFuture<Instant> renew();

    /** Records the end that a renewal gave. */
    void renewedUntil(Instant lockEnd);

    /** Records why automatic renewal stopped. */
    void renewalStopped(ServiceBusException reason);
}
