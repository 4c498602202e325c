package io.pocketbus.core.engine;

import io.pocketbus.core.Dialect;
import io.pocketbus.core.DrainResult;
import io.pocketbus.core.EntityFigures;
import io.pocketbus.core.delivery.SubQueues;
import io.pocketbus.core.entity.Entities;
import io.pocketbus.core.entity.Saving;
import io.pocketbus.core.hooks.Hooks;
import io.pocketbus.core.journal.Effect;
import io.pocketbus.core.journal.Journal;
import io.pocketbus.core.memory.MemoryBudget;
import io.pocketbus.core.policy.Names;
import io.pocketbus.core.policy.TierLimits;
import io.pocketbus.core.routing.Router;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.core.time.NamespaceScheduler;
import io.pocketbus.core.time.Timeline;
import io.pocketbus.spi.Administration;
import io.pocketbus.spi.Connection;
import io.pocketbus.spi.EntityPath;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One namespace's engine, as the rest of broker-core sees it. */
public final class Broker implements Hooks.Engine {
    private final Namespace namespace;
    private final Hooks hooks;
    private @Nullable JmsEntities jmsEntities;

    /** Creates an empty namespace. */
    public Broker(String name, TierLimits tier, Dialect dialect, Timeline timeline, MemoryBudget budget) {
        namespace = new Namespace(new Context(name, tier, dialect, timeline, budget));
        hooks = new Hooks(scheduler(), this);
        scheduler()
                .watchDeadlines(
                        () -> namespace.operations().call(namespace.context().timers()::nextRealDeadline));
    }

    /**
     * Fills this empty namespace with what storage has kept, and records every change from now on.
     *
     * @return what the journal is to call
     */
    public Journal.Owner restore(Queue<Effect> effects, Journal journal, String directory) {
        Reopening reopening = new Reopening(namespace);
        reopening.restore(effects, journal, directory);
        return reopening;
    }

    /** Opens a connection that reports the given host name. */
    public Connection connect(String host) {
        namespace.operations().requireOpen();
        Connection connection = new EngineConnection(namespace, hooks, host);
        hooks.opened(connection);
        return connection;
    }

    /** Returns where the test kit, the explorer and endpoints reach in. */
    public Hooks hooks() {
        return hooks;
    }

    @Override
    public Administration administration() {
        return new EngineAdministration(namespace);
    }

    @Override
    public void loseLocks(EntityPath path, String why) {
        namespace.operations().run(() -> {
            for (SubQueues subQueues : namespace.entities().entity(path).receivable()) {
                subQueues.stores().forEach(store -> store.loseLocks(null, why));
            }
        });
    }

    @Override
    public void applyDeadlines() {
        namespace.operations().requireOpen();
    }

    /** Reads the entities in one operation. The reader runs under the lock, so it must not be a user's code. */
    public <T> T readEntities(Function<Entities, T> reader) {
        return namespace.operations().call(() -> reader.apply(namespace.entities()));
    }

    /** Changes the entities in one operation, so that no message is forwarded until all is done. */
    public void changeEntities(Consumer<Entities> change) {
        namespace.operations().runDurably(() -> change.accept(namespace.entities()));
    }

    /**
     * As {@link #changeEntities}, for many changes that belong together. If one is refused after others have been made,
     * the namespace ends there and storage keeps none of them. The caller must still {@link #close} it.
     */
    public void changeEntitiesTogether(Consumer<Entities> changes) {
        Journal journal = namespace.context().journal();
        changeEntities(entities -> {
            try {
                changes.accept(entities);
            } catch (RuntimeException refusal) {
                if (journal.isAwaited()) {
                    shutDown();
                    journal.discard();
                }
                throw refusal;
            }
        });
    }

    /** Returns what JMS clients have created, and have a claim on. */
    public synchronized JmsEntities jmsEntities() {
        if (jmsEntities == null) {
            jmsEntities = new JmsEntities(namespace);
        }
        return jmsEntities;
    }

    /** Returns the operations that Azure does not offer. */
    public Maintenance maintenance() {
        return new Maintenance(namespace);
    }

    /** Returns the way of messages between entities. It may be asked only inside an operation. */
    public Router router() {
        return namespace.router();
    }

    /** Returns the stream of what happens to messages. */
    public EventStream events() {
        return new EventStream(namespace.operations(), namespace.context());
    }

    /** Returns the namespace's time and threads. */
    public NamespaceScheduler scheduler() {
        return namespace.context().scheduler();
    }

    /** Drops everything and fails the calls that wait. Closing twice is harmless. */
    public void close() {
        namespace.operations().runIfOpen(this::shutDown);
        namespace.context().journal().close();
        scheduler().close();
    }

    private void shutDown() {
        Operations operations = namespace.operations();
        operations.markClosed();
        for (SubQueues subQueues : namespace.entities().receivable()) {
            subQueues.failWaiting(operations.closedException());
        }
        if (namespace.context().journal().isOn()) {
            Saving.recordUse(namespace.entities());
        } else {
            warnOfDroppedMessages();
        }
        namespace.entities().clear();
        namespace.transactions().clear();
        namespace.context().close();
    }

    private void warnOfDroppedMessages() {
        List<EntityFigures> left = Figures.ofNonEmpty(namespace.entities());
        if (!left.isEmpty()) {
            long count = left.stream()
                    .mapToLong(entity -> entity.unfinished() + entity.deadLettered())
                    .sum();
            namespace
                    .context()
                    .warnings()
                    .warn("Closing drops " + count + (count == 1 ? " message. " : " messages. ")
                            + Names.shorten(new DrainResult(left).toString())
                            + " To keep them, call drain first or give the namespace storage.");
        }
    }
}
