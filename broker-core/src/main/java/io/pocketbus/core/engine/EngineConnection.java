package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusConnectionException;
import io.pocketbus.ServiceBusException;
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
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One client's way into the engine. The engine keeps no list of connections or links, so unclosed ones leak nothing. */
final class EngineConnection implements Connection {
    static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

    final Broker broker;
    private final String host;
    /** The entity that cross-entity transactions send through (TXN-7). */
    private @Nullable Entity firstUsed;

    private volatile boolean usedTransactions;

    EngineConnection(Broker broker, String host) {
        this.broker = broker;
        this.host = host;
    }

    /** Notes that a link has reached the entity, and returns the first that any link did and that still exists. */
    Entity noteUse(Entity entity) {
        if (firstUsed != null
                && (firstUsed.isPastIdleLimit() || firstUsed.root().isPastIdleLimit())) {
            // Its deletion may be waiting in arrears that this operation has passed.
            broker.finishNow(firstUsed.root().name);
        }
        if (firstUsed == null || firstUsed.deleted) {
            firstUsed = entity;
        }
        return firstUsed;
    }

    /** TXN-9 */
    EngineTransaction own(Transaction transaction) {
        if (transaction instanceof EngineTransaction ours && ours.connection.equals(this)) {
            return ours;
        }
        throw ServiceBusException.notAllowed("The transaction was begun by another client. Get the senders and"
                + " receivers from the client whose beginTransaction() you call.");
    }

    @Override
    public String fullyQualifiedNamespace() {
        return host;
    }

    @Override
    public Scheduler scheduler() {
        return broker.scheduler;
    }

    @Override
    public Administration administration() {
        return broker.administration();
    }

    @Override
    public Duration shortestWait() {
        return Duration.ZERO;
    }

    @Override
    public SenderLink openSender(EntityPath path) {
        return new EngineSender(this, path);
    }

    @Override
    public ReceiverLink openReceiver(EntityPath path, ServiceBusReceiveMode mode) {
        return new EngineReceiver(this, path, mode);
    }

    @Override
    public CompletableFuture<ReceiverLink> acceptSession(
            EntityPath path, ServiceBusReceiveMode mode, @Nullable String sessionId) {
        return new EngineReceiver(this, path, mode).acceptSession(sessionId);
    }

    @Override
    public CompletableFuture<List<String>> listSessions(EntityPath path, @Nullable Instant stateUpdatedAfter) {
        Long after = stateUpdatedAfter == null ? null : broker.timeline.nanosAt(stateUpdatedAfter);
        List<String> ids = broker.collect(
                path.name(),
                found -> EngineReceiver.sessionsOf(broker.entities.store(path)).list(after, found));
        Collections.sort(ids);
        return CompletableFuture.completedFuture(Collections.unmodifiableList(ids));
    }

    @Override
    public Transaction beginTransaction(boolean crossEntity) {
        if (!broker.limits.fullFeatured()) {
            throw ServiceBusException.notAllowed(broker.limits.lacks("transactions"));
        }
        usedTransactions = true;
        return new EngineTransaction(this, crossEntity);
    }

    @Override
    public void drop() {
        String why = "the connection was dropped";
        broker.runIfOpen(Broker.EVERY_ENTITY, () -> {
            rollBackTransactions(why);
            RuntimeException failure = new ServiceBusConnectionException("The connection to '" + broker.name
                    + "' was dropped, and its locks with it. Try again: the next call reconnects.");
            for (Mailbox mailbox : broker.entities.mailboxes()) {
                for (MessageStore store : mailbox.stores()) {
                    store.failWaiters(this, failure);
                    store.loseLocks(this, why);
                }
            }
        });
    }

    @Override
    public void close() {
        // Only a client that has used transactions has anything to wait for.
        String scope = usedTransactions ? Broker.EVERY_ENTITY : Broker.NO_ENTITY;
        if (broker.enterIfOpen(scope)) {
            try {
                rollBackTransactions("its client was closed");
            } finally {
                broker.exit(scope);
            }
        }
    }

    private void rollBackTransactions(String why) {
        for (EngineTransaction transaction : List.copyOf(broker.transactions)) {
            if (transaction.connection.equals(this)) {
                transaction.abort(why);
            }
        }
    }
}
