package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusConnectionException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.core.EntityFigures;
import io.pocketbus.core.delivery.Browsing;
import io.pocketbus.core.delivery.Choice;
import io.pocketbus.core.delivery.MessageStore;
import io.pocketbus.core.delivery.Receiver;
import io.pocketbus.core.delivery.Selection;
import io.pocketbus.core.delivery.Session;
import io.pocketbus.core.entity.Destination;
import io.pocketbus.core.entity.Entity;
import io.pocketbus.core.hooks.Call;
import io.pocketbus.core.hooks.Hooks;
import io.pocketbus.core.hooks.Observer;
import io.pocketbus.core.policy.Names;
import io.pocketbus.core.policy.TierLimits;
import io.pocketbus.core.rules.sql.Selector;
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
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One client's way into the engine. The engine keeps no list of connections or links, so unclosed ones leak nothing. */
final class EngineConnection implements Connection, Receiver.Owner, Hooks.Hooked {
    /** Azure's words, which code matches on. */
    static final String CANNOT_SPAN =
            "Local transactions cannot span multiple top-level entities such as queue or topic. ";

    private final Namespace namespace;
    private final Operations operations;
    private final Hooks hooks;
    private final String host;
    private final Set<EngineTransaction> transactions = new LinkedHashSet<>();

    /** The sub-queues where it may hold locks or wait, each with its entity, so that losing it visits no others. */
    private final Map<MessageStore, Entity> received = new LinkedHashMap<>();

    private int receivedAtLastSweep;

    /** The entity that cross-entity transactions send through (TXN-7). */
    private @Nullable Entity firstUsed;

    private volatile boolean crossEntity;
    private volatile boolean abandonsOnRollback;

    EngineConnection(Namespace namespace, Hooks hooks, String host) {
        this.namespace = namespace;
        this.hooks = hooks;
        this.host = host;
        operations = namespace.operations();
    }

    @Override
    public String fullyQualifiedNamespace() {
        return host;
    }

    @Override
    public Scheduler scheduler() {
        return namespace.context().scheduler();
    }

    @Override
    public Hooks hooks() {
        return hooks;
    }

    @Override
    public Administration administration() {
        return new EngineAdministration(namespace);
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
        return consumer(path, mode, null);
    }

    @Override
    public ReceiverLink openSelectingReceiver(EntityPath path, ServiceBusReceiveMode mode, String selector) {
        return consumer(path, mode, new Selection(new Selector(selector)));
    }

    @Override
    public ReceiverLink openBrowser(EntityPath path, String selector) {
        return new EngineReceiver(this, path, ServiceBusReceiveMode.PEEK_LOCK, new Browsing(new Selector(selector)));
    }

    @Override
    public void abandonOnRollback() {
        abandonsOnRollback = true;
    }

    @Override
    public CompletableFuture<ReceiverLink> acceptSession(
            EntityPath path, ServiceBusReceiveMode mode, @Nullable String sessionId) {
        EngineReceiver link = consumer(path, mode, null);
        return link.hooked(Call.Kind.ACCEPT_SESSION, null, () -> operations.whenDurable(link.acceptSession(sessionId)));
    }

    @Override
    public CompletableFuture<List<String>> listSessions(EntityPath path, @Nullable Instant stateUpdatedAfter) {
        Long after = stateUpdatedAfter == null
                ? null
                : namespace.context().nanosAt(hooks.remoteClients().toNamespaceClock(stateUpdatedAfter));
        List<String> ids = operations.call(() ->
                EngineReceiver.sessionsOf(namespace.entities().store(path)).all().stream()
                        .filter(session -> after == null
                                ? session.state() != null || !session.messages().isEmpty()
                                : session.state() != null && session.stateUpdatedAt() > after)
                        .map(Session::id)
                        .toList());
        return operations.whenDurable(
                CompletableFuture.completedFuture(ids.stream().sorted().toList()));
    }

    @Override
    public void useCrossEntityTransactions() {
        crossEntity = true;
    }

    @Override
    public Transaction beginTransaction(boolean crossEntity) {
        TierLimits tier = namespace.context().tier();
        if (!tier.fullFeatured()) {
            throw ServiceBusException.notAllowed(tier.lacks("transactions"));
        }
        return new EngineTransaction(this, crossEntity);
    }

    @Override
    public void drop() {
        breakOff("dropped", true);
    }

    @Override
    public void lose() {
        breakOff("lost", !namespace.context().dialect().locksOutliveALostSocket());
    }

    @Override
    public void handlerFailed(EntityPath path, @Nullable Delivery delivery, Throwable failure) {
        String messageId = delivery == null ? null : delivery.message().messageId();
        // An exception's toString is the user's code, so it runs outside the lock.
        EntityFigures.HandlerError error =
                new EntityFigures.HandlerError(scheduler().now(), messageId, Names.shorten(failure.toString()));
        try {
            runIfOpen(() -> namespace.entities().store(path).subQueues().noteError(error));
        } catch (ServiceBusException deleted) {
            // The entity has gone, and its figures with it.
        }
        Observer observer = hooks.observer();
        if (observer != null) {
            observer.handlerFailed(path.toString(), messageId, failure);
        }
    }

    @Override
    public void close() {
        hooks.closed(this);
        runIfOpen(() -> rollBackTransactions("its client was closed"));
    }

    @Override
    public void runIfOpen(Runnable work) {
        operations.runIfOpen(work);
    }

    boolean abandonsOnRollback() {
        return abandonsOnRollback;
    }

    Namespace namespace() {
        return namespace;
    }

    /** Returns its transactions that are open and have done something. */
    Set<EngineTransaction> transactions() {
        return transactions;
    }

    /** Notes that a link has reached the entity, and returns the first that any link did and that still exists. */
    Entity noteUse(Entity entity) {
        if (firstUsed == null || firstUsed.isDeleted()) {
            firstUsed = entity;
        }
        return firstUsed;
    }

    /** Notes that a receiver has reached a sub-queue. A cross-entity client receives only where it began (TXN-7). */
    void noteReceiver(Entity entity, MessageStore store) {
        Destination first = noteUse(entity).root();
        if (crossEntity && !first.equals(entity.root())) {
            throw ServiceBusException.notAllowed(
                    CANNOT_SPAN + "This client has cross-entity transactions and first used '"
                            + first.name() + "', so it can send anywhere but cannot receive from '" + store.path()
                            + "'. Open the receiver before any sender, or use another client.");
        }
        if (received.put(store, entity) == null && received.size() > 2 * receivedAtLastSweep + 8) {
            received.values().removeIf(Entity::isDeleted);
            receivedAtLastSweep = received.size();
        }
    }

    /** A transaction can be used only with the links of the client that began it (TXN-9). */
    EngineTransaction own(Transaction transaction) {
        if (transaction instanceof EngineTransaction ours && ours.belongsTo(this)) {
            return ours;
        }
        throw ServiceBusException.notAllowed("The transaction was begun by another client. Get the senders and"
                + " receivers from the client that began it.");
    }

    private EngineReceiver consumer(EntityPath path, ServiceBusReceiveMode mode, @Nullable Choice choice) {
        Observer observer = hooks.observer();
        if (observer != null) {
            observer.consumerOpened(path);
        }
        return new EngineReceiver(this, path, mode, choice);
    }

    /** Ends its transactions, waits and sessions. Its message locks are freed uncounted (LCK-8), or run out (LCK-12). */
    private void breakOff(String how, boolean freesMessageLocks) {
        String why = "the connection was " + how;
        runIfOpen(() -> {
            rollBackTransactions(why);
            RuntimeException failure = new ServiceBusConnectionException("The connection to '"
                    + namespace.context().name() + "' was " + how + (freesMessageLocks ? ", and its locks with it" : "")
                    + ". Try again: the next call reconnects.");
            for (MessageStore store : received.keySet()) {
                store.failWaiting(this, failure);
                if (freesMessageLocks || store.sessions() != null) {
                    store.loseLocks(this, why);
                }
            }
        });
    }

    private void rollBackTransactions(String why) {
        for (EngineTransaction transaction : List.copyOf(transactions)) {
            transaction.abort(why);
        }
    }
}
