package io.pocketbus.core.hooks;

import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Wraps the link of a session when the engine gives it. Unlike {@code thenApply}, it passes a cancellation on. */
final class HookedAcceptance extends CompletableFuture<ReceiverLink>
        implements BiFunction<ReceiverLink, @Nullable Throwable, Boolean> {
    private final HookedConnection connection;
    private final EntityPath path;
    private final CompletableFuture<ReceiverLink> engine;

    private HookedAcceptance(HookedConnection connection, EntityPath path, CompletableFuture<ReceiverLink> engine) {
        this.connection = connection;
        this.path = path;
        this.engine = engine;
    }

    static CompletableFuture<ReceiverLink> of(
            HookedConnection connection, EntityPath path, CompletableFuture<ReceiverLink> engine) {
        if (engine.isDone() && !engine.isCompletedExceptionally()) {
            return completedFuture(new HookedReceiver(connection, path, engine.join()));
        }
        HookedAcceptance acceptance = new HookedAcceptance(connection, path, engine);
        acceptance.follow();
        return acceptance;
    }

    @Override
    public Boolean apply(ReceiverLink link, @Nullable Throwable failure) {
        return failure == null ? complete(new HookedReceiver(connection, path, link)) : completeExceptionally(failure);
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        engine.cancel(mayInterruptIfRunning);
        // Another thread may have won and not yet told us; the caller relies on this future being done.
        follow();
        return isCancelled();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The outcome arrives in apply.
    private void follow() {
        engine.handle(this);
    }
}
