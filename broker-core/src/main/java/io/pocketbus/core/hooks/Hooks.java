package io.pocketbus.core.hooks;

import io.pocketbus.core.time.Idleness;
import io.pocketbus.core.time.NamespaceScheduler;
import io.pocketbus.spi.Administration;
import io.pocketbus.spi.Connection;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.Scheduler;
import io.pocketbus.spi.Transaction;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One namespace's hooks. Unused, they cost a call two volatile reads. */
public final class Hooks {
    private volatile @Nullable Interceptor interceptor;
    private volatile @Nullable Observer observer;

    private final Scheduler scheduler;
    private final Engine engine;
    private final Idleness idleness;
    private final RemoteClients remoteClients;
    /** Weak, so that a client which nobody closed can go. The engine keeps a connection that holds or awaits anything. */
    private final Set<Connection> connections = Collections.newSetFromMap(new WeakHashMap<>());

    /** Creates the hooks of a new namespace. */
    public Hooks(NamespaceScheduler scheduler, Engine engine) {
        this.scheduler = scheduler;
        this.engine = engine;
        idleness = new Idleness(scheduler.timeline());
        remoteClients = new RemoteClients(scheduler, idleness);
    }

    /** Returns the hooks of the namespace that the connection leads to, which keeps them off the everyday types. */
    public static Hooks behind(Connection connection) {
        return ((Hooked) connection).hooks();
    }

    /** Makes a call to the engine, unless the interceptor decides otherwise. */
    public <T extends @Nullable Object> CompletableFuture<T> call(
            Call.Kind kind,
            Connection connection,
            @Nullable EntityPath path,
            @Nullable Transaction transaction,
            Supplier<CompletableFuture<T>> call) {
        Interceptor installed = interceptor;
        return installed == null
                ? observed(kind.action(), path, call)
                : installed.intercept(
                        new Call(kind, connection, path, transaction != null),
                        () -> observed(kind.action(), path, call));
    }

    /** Makes a call to the engine, and tells the observer if it fails. */
    public <T extends @Nullable Object> CompletableFuture<T> observed(
            String action, @Nullable EntityPath path, Supplier<CompletableFuture<T>> call) {
        Observer present = observer;
        if (present == null) {
            return call.get();
        }
        try {
            CompletableFuture<T> result = call.get();
            var unused = result.whenComplete((value, failure) -> {
                if (failure != null) {
                    present.failed(action, path, failure);
                }
            });
            return result;
        } catch (RuntimeException e) {
            present.failed(action, path, e);
            throw e;
        }
    }

    /** Returns what is known of the clients behind an endpoint. */
    public RemoteClients remoteClients() {
        return remoteClients;
    }

    /** Returns the way to wait for the namespace's consumers. */
    public Idleness idleness() {
        return idleness;
    }

    /** Sets who hears of failures. */
    public void observe(Observer value) {
        observer = value;
    }

    /** Returns who hears of failures, if anyone does. */
    public @Nullable Observer observer() {
        return observer;
    }

    /** Notes a new connection, so that a fault can drop it. */
    public synchronized void opened(Connection connection) {
        connections.add(connection);
    }

    /** Forgets a connection. */
    public synchronized void closed(Connection connection) {
        connections.remove(connection);
    }

    /** Returns the engine's open connections. */
    public synchronized List<Connection> connections() {
        return List.copyOf(connections);
    }

    /** Tells whether a client's connection leads to this namespace. */
    public boolean serves(Connection connection) {
        return connection instanceof Hooked hooked && hooked.hooks().equals(this);
    }

    /** Returns the interceptor, if there is one. */
    public @Nullable Interceptor interceptor() {
        return interceptor;
    }

    /** Returns the interceptor, after installing a new one if there was none. */
    public synchronized Interceptor install(Supplier<? extends Interceptor> factory) {
        Interceptor installed = interceptor;
        if (installed == null) {
            installed = factory.get();
            interceptor = installed;
        }
        return installed;
    }

    /** Removes the interceptor, if there is one. */
    public void uninstall() {
        Interceptor removed;
        synchronized (this) {
            removed = interceptor;
            interceptor = null;
        }
        if (removed != null) {
            removed.removed();
        }
    }

    /** Returns what a fault can do to the namespace. */
    public Engine engine() {
        return engine;
    }

    /** Returns the namespace's time and threads. */
    public Scheduler scheduler() {
        return scheduler;
    }

    /** Applies the deadlines that are due, which on real time may be ahead of their timer, and waits for idleness. */
    public void awaitIdle(Duration limit, boolean lenient) {
        engine.applyDeadlines();
        idleness.await(limit, lenient);
    }

    /** The engine, which lies above this package. */
    public interface Engine {
        /** Returns the namespace's administration. */
        Administration administration();

        /** Takes away an entity's message and session locks without counting a delivery (LCK-8). */
        void loseLocks(EntityPath path, String why);

        /** Applies the deadlines that are due. */
        void applyDeadlines();
    }

    /** A connection of the engine. */
    public interface Hooked {
        /** Returns the hooks that its calls pass. */
        Hooks hooks();
    }
}
