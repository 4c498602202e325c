package io.pocketbus.core.hooks;

import io.pocketbus.spi.Transaction;
import java.util.concurrent.CompletableFuture;

/** A transaction whose commit can be intercepted. */
final class HookedTransaction implements Transaction {
    final Transaction engine;
    private final HookedConnection connection;

    HookedTransaction(HookedConnection connection, Transaction engine) {
        this.connection = connection;
        this.engine = engine;
    }

    @Override
    public CompletableFuture<Void> commit() {
        Interceptor interceptor = connection.hooks.interceptor;
        if (interceptor == null) {
            return engine.commit();
        }
        try {
            return interceptor.intercept(connection.call(Call.Kind.COMMIT, null, null), engine::commit);
        } catch (RuntimeException e) {
            // A commit that fails still finishes its transaction.
            return engine.rollback().thenCompose(rolledBack -> CompletableFuture.failedFuture(e));
        }
    }

    @Override
    public CompletableFuture<Void> rollback() {
        return engine.rollback();
    }
}
