package io.pocketbus.core.hooks;

import static io.pocketbus.core.hooks.HookedConnection.unwrap;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.SenderLink;
import io.pocketbus.spi.Transaction;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A sender whose calls can be intercepted. */
final class HookedSender implements SenderLink {
    private final HookedConnection connection;
    private final EntityPath path;
    private final SenderLink engine;

    HookedSender(HookedConnection connection, EntityPath path, SenderLink engine) {
        this.connection = connection;
        this.path = path;
        this.engine = engine;
    }

    @Override
    public CompletableFuture<Limits> attach() {
        return engine.attach();
    }

    @Override
    public CompletableFuture<Void> send(List<ServiceBusMessage> messages, @Nullable Transaction transaction) {
        Interceptor interceptor = connection.hooks.interceptor;
        return interceptor == null
                ? engine.send(messages, unwrap(transaction))
                : interceptor.intercept(
                        connection.call(Call.Kind.SEND, path, transaction),
                        () -> engine.send(messages, unwrap(transaction)));
    }

    @Override
    public CompletableFuture<List<Long>> schedule(List<ServiceBusMessage> messages, @Nullable Transaction transaction) {
        Interceptor interceptor = connection.hooks.interceptor;
        return interceptor == null
                ? engine.schedule(messages, unwrap(transaction))
                : interceptor.intercept(
                        connection.call(Call.Kind.SEND, path, transaction),
                        () -> engine.schedule(messages, unwrap(transaction)));
    }

    @Override
    public CompletableFuture<Void> cancelScheduled(List<Long> sequenceNumbers, @Nullable Transaction transaction) {
        Interceptor interceptor = connection.hooks.interceptor;
        return interceptor == null
                ? engine.cancelScheduled(sequenceNumbers, unwrap(transaction))
                : interceptor.intercept(
                        connection.call(Call.Kind.CANCEL_SCHEDULED, path, transaction),
                        () -> engine.cancelScheduled(sequenceNumbers, unwrap(transaction)));
    }

    @Override
    public void close() {
        engine.close();
    }
}
