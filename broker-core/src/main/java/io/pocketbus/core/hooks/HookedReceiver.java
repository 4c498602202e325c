package io.pocketbus.core.hooks;

import static io.pocketbus.core.hooks.HookedConnection.unwrap;

import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.SessionLock;
import io.pocketbus.spi.Settlement;
import io.pocketbus.spi.Transaction;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A receiver whose calls can be intercepted. */
final class HookedReceiver implements ReceiverLink {
    private final HookedConnection connection;
    private final EntityPath path;
    private final ReceiverLink engine;
    private final @Nullable SessionLock session;

    /** What a receive is to a fault: a browser's only peeks. */
    private final Call.Kind receiving;

    HookedReceiver(HookedConnection connection, EntityPath path, ReceiverLink engine) {
        this(connection, path, engine, Call.Kind.RECEIVE);
    }

    HookedReceiver(HookedConnection connection, EntityPath path, ReceiverLink engine, Call.Kind receiving) {
        this.receiving = receiving;
        this.connection = connection;
        this.path = path;
        this.engine = engine;
        SessionLock held = engine.session();
        session = held == null ? null : new HookedSession(connection, path, held);
    }

    @Override
    public CompletableFuture<Void> attach() {
        return connection.observe("a receiver", path, engine::attach);
    }

    @Override
    public CompletableFuture<List<Delivery>> receive(int maxCount) {
        return connection.call(receiving, path, null, () -> engine.receive(maxCount));
    }

    @Override
    public CompletableFuture<List<Delivery>> poll(int maxCount) {
        return connection.call(receiving, path, null, () -> engine.poll(maxCount));
    }

    @Override
    public void release(List<Delivery> deliveries) {
        engine.release(deliveries);
    }

    @Override
    public CompletableFuture<List<Delivery>> peek(long fromSequenceNumber, int maxCount) {
        return connection.call(Call.Kind.PEEK, path, null, () -> engine.peek(fromSequenceNumber, maxCount));
    }

    @Override
    public CompletableFuture<List<Delivery>> receiveDeferred(List<Long> sequenceNumbers) {
        return connection.call(Call.Kind.RECEIVE, path, null, () -> engine.receiveDeferred(sequenceNumbers));
    }

    @Override
    public CompletableFuture<Integer> deleteMessages(int maxCount, Instant enqueuedBefore) {
        Instant latest = connection.hooks.remoteClients().toNamespaceClock(enqueuedBefore);
        return connection.call(Call.Kind.RECEIVE, path, null, () -> engine.deleteMessages(maxCount, latest));
    }

    @Override
    public CompletableFuture<Void> settle(Delivery delivery, Settlement settlement, @Nullable Transaction transaction) {
        return connection.call(
                kindOf(settlement), path, transaction, () -> engine.settle(delivery, settlement, unwrap(transaction)));
    }

    @Override
    public CompletableFuture<Instant> renewLock(Delivery delivery) {
        return connection.call(Call.Kind.RENEW_LOCK, path, null, () -> engine.renewLock(delivery));
    }

    @Override
    public Delivery findLocked(UUID lockToken) {
        return engine.findLocked(lockToken);
    }

    @Override
    public @Nullable SessionLock session() {
        return session;
    }

    @Override
    public void close() {
        engine.close();
    }

    private static Call.Kind kindOf(Settlement settlement) {
        return switch (settlement.outcome()) {
            case COMPLETE -> Call.Kind.COMPLETE;
            case ABANDON -> Call.Kind.ABANDON;
            case DEFER -> Call.Kind.DEFER;
            case DEAD_LETTER -> Call.Kind.DEAD_LETTER;
        };
    }
}
