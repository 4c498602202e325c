package io.pocketbus.core.hooks;

import static io.pocketbus.core.hooks.HookedConnection.unwrap;

import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.SessionLock;
import io.pocketbus.spi.Transaction;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A session whose calls can be intercepted. */
record HookedSession(HookedConnection connection, EntityPath path, SessionLock engine) implements SessionLock {
    @Override
    public String sessionId() {
        return engine.sessionId();
    }

    @Override
    public Instant lockedUntil() {
        return engine.lockedUntil();
    }

    @Override
    public CompletableFuture<Instant> renew() {
        return connection.call(Call.Kind.RENEW_LOCK, path, null, engine::renew);
    }

    @Override
    public CompletableFuture<byte @Nullable []> getState() {
        return connection.call(Call.Kind.SESSION_STATE, path, null, engine::getState);
    }

    @Override
    public CompletableFuture<Void> setState(byte @Nullable [] state, @Nullable Transaction transaction) {
        return connection.call(
                Call.Kind.SESSION_STATE, path, transaction, () -> engine.setState(state, unwrap(transaction)));
    }
}
