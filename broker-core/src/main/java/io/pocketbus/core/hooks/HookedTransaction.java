package io.pocketbus.core.hooks;

import io.pocketbus.spi.Transaction;
import java.util.concurrent.CompletableFuture;

/** A transaction whose commit can be intercepted. */
final class HookedTransaction implements Transaction {
    final Transaction engine;
    private final HookedConnection connection;
    private volatile boolean reachedEngine;

    HookedTransaction(HookedConnection connection, Transaction engine) {
        this.connection = connection;
        this.engine = engine;
    }

    @Override
    public CompletableFuture<Void> commit() {
        try {
            return connection.call(Call.Kind.COMMIT, null, null, () -> {
                reachedEngine = true;
                return engine.commit();
            });
        } catch (RuntimeException e) {
            if (reachedEngine) {
                throw e;
            }
            // A commit that a fault has stopped still finishes its transaction.
            return engine.rollback().thenCompose(rolledBack -> CompletableFuture.failedFuture(e));
        }
    }

    @Override
    public CompletableFuture<Void> rollback() {
        return engine.rollback();
    }
}
