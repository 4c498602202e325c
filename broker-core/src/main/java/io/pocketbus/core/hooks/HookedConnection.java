package io.pocketbus.core.hooks;

import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.spi.Administration;
import io.pocketbus.spi.Connection;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.Scheduler;
import io.pocketbus.spi.SenderLink;
import io.pocketbus.spi.Transaction;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A connection whose links ask the interceptor. Each of them spells out its direct call, so that without an interceptor
 * no lambda is linked or allocated.
 */
final class HookedConnection implements Connection {
    final Hooks hooks;
    private final Connection engine;

    HookedConnection(Hooks hooks, Connection engine) {
        this.hooks = hooks;
        this.engine = engine;
    }

    Call call(Call.Kind kind, @Nullable EntityPath path, @Nullable Transaction transaction) {
        return new Call(kind, engine, path, transaction != null);
    }

    @Override
    public String fullyQualifiedNamespace() {
        return engine.fullyQualifiedNamespace();
    }

    @Override
    public Scheduler scheduler() {
        return engine.scheduler();
    }

    @Override
    public Administration administration() {
        return engine.administration();
    }

    @Override
    public Duration shortestWait() {
        return engine.shortestWait();
    }

    @Override
    public SenderLink openSender(EntityPath path) {
        return new HookedSender(this, path, engine.openSender(path));
    }

    @Override
    public ReceiverLink openReceiver(EntityPath path, ServiceBusReceiveMode mode) {
        return new HookedReceiver(this, path, engine.openReceiver(path, mode));
    }

    @Override
    public CompletableFuture<ReceiverLink> acceptSession(
            EntityPath path, ServiceBusReceiveMode mode, @Nullable String sessionId) {
        Interceptor interceptor = hooks.interceptor;
        return HookedAcceptance.of(
                this,
                path,
                interceptor == null
                        ? engine.acceptSession(path, mode, sessionId)
                        : interceptor.intercept(
                                call(Call.Kind.ACCEPT_SESSION, path, null),
                                () -> engine.acceptSession(path, mode, sessionId)));
    }

    @Override
    public CompletableFuture<List<String>> listSessions(EntityPath path, @Nullable Instant stateUpdatedAfter) {
        return engine.listSessions(path, stateUpdatedAfter);
    }

    @Override
    public Transaction beginTransaction(boolean crossEntity) {
        return new HookedTransaction(this, engine.beginTransaction(crossEntity));
    }

    @Override
    public void drop() {
        engine.drop();
    }

    @Override
    public void lose() {
        engine.lose();
    }

    @Override
    public void useCrossEntityTransactions() {
        engine.useCrossEntityTransactions();
    }

    @Override
    public void close() {
        hooks.forget(engine);
        engine.close();
    }

    /** Returns the engine's own transaction, which is the only kind that it takes. */
    static @Nullable Transaction unwrap(@Nullable Transaction transaction) {
        return transaction instanceof HookedTransaction hooked ? hooked.engine : transaction;
    }
}
