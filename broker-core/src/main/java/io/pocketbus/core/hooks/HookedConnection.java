package io.pocketbus.core.hooks;

import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.spi.Administration;
import io.pocketbus.spi.Connection;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.Scheduler;
import io.pocketbus.spi.SenderLink;
import io.pocketbus.spi.Transaction;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A connection whose calls, and those of its links, pass the interceptor and the observer. */
final class HookedConnection implements Connection {
    final Hooks hooks;
    private final Connection engine;

    HookedConnection(Hooks hooks, Connection engine) {
        this.hooks = hooks;
        this.engine = engine;
    }

    /** Makes a call to the engine, unless the interceptor decides otherwise. */
    <T extends @Nullable Object> CompletableFuture<T> call(
            Call.Kind kind,
            @Nullable EntityPath path,
            @Nullable Transaction transaction,
            Supplier<CompletableFuture<T>> call) {
        Interceptor interceptor = hooks.interceptor;
        return interceptor == null
                ? observe(kind.action, path, call)
                : interceptor.intercept(
                        new Call(kind, engine, path, transaction != null), () -> observe(kind.action, path, call));
    }

    /** Makes a call to the engine, and tells the observer if it fails. */
    <T extends @Nullable Object> CompletableFuture<T> observe(
            String action, @Nullable EntityPath path, Supplier<CompletableFuture<T>> call) {
        Observer observer = hooks.observer;
        if (observer == null) {
            return call.get();
        }
        try {
            CompletableFuture<T> result = call.get();
            var unused = result.whenComplete((value, failure) -> {
                if (failure != null) {
                    observer.failed(action, path, failure);
                }
            });
            return result;
        } catch (RuntimeException e) {
            observer.failed(action, path, e);
            throw e;
        }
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
        noteConsumer(path);
        return new HookedReceiver(this, path, engine.openReceiver(path, mode));
    }

    @Override
    public ReceiverLink openSelectingReceiver(EntityPath path, ServiceBusReceiveMode mode, String selector) {
        noteConsumer(path);
        return new HookedReceiver(this, path, engine.openSelectingReceiver(path, mode, selector));
    }

    @Override
    public ReceiverLink openBrowser(EntityPath path, String selector) {
        return new HookedReceiver(this, path, engine.openBrowser(path, selector), Call.Kind.PEEK);
    }

    @Override
    public void abandonOnRollback() {
        engine.abandonOnRollback();
    }

    @Override
    public CompletableFuture<ReceiverLink> acceptSession(
            EntityPath path, ServiceBusReceiveMode mode, @Nullable String sessionId) {
        noteConsumer(path);
        return HookedAcceptance.of(
                this,
                path,
                call(Call.Kind.ACCEPT_SESSION, path, null, () -> engine.acceptSession(path, mode, sessionId)));
    }

    @Override
    public CompletableFuture<List<String>> listSessions(EntityPath path, @Nullable Instant stateUpdatedAfter) {
        return engine.listSessions(
                path, stateUpdatedAfter == null ? null : hooks.remoteClients().toNamespaceClock(stateUpdatedAfter));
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
    public void handlerFailed(EntityPath path, @Nullable Delivery delivery, Throwable failure) {
        engine.handlerFailed(path, delivery, failure);
        Observer observer = hooks.observer;
        if (observer != null) {
            observer.handlerFailed(
                    path.toString(),
                    delivery == null ? null : delivery.message().messageId(),
                    failure);
        }
    }

    @Override
    public void close() {
        hooks.forget(engine);
        engine.close();
    }

    private void noteConsumer(EntityPath path) {
        Observer observer = hooks.observer;
        if (observer != null) {
            observer.consumerOpened(path);
        }
    }

    /** Returns the engine's own transaction, which is the only kind that it takes. */
    static @Nullable Transaction unwrap(@Nullable Transaction transaction) {
        return transaction instanceof HookedTransaction hooked ? hooked.engine : transaction;
    }
}
