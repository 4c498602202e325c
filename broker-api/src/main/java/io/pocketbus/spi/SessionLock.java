package io.pocketbus.spi;

import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A link's hold on a session. Once the lock has ended, its operations fail with the session-lock-lost exception. */
public interface SessionLock {
    /** Returns the session's id. */
    String sessionId();

    /** Returns when the lock ends, as of its latest renewal. */
    Instant lockedUntil();

    /** Restarts the lock and gives its new end. */
    CompletableFuture<Instant> renew();

    /** Gives a copy of the session's state, or null if it has none. */
    CompletableFuture<byte @Nullable []> getState();

    /** Stores a copy of the state; null clears it. */
    CompletableFuture<Void> setState(byte @Nullable [] state, @Nullable Transaction transaction);
}
