package io.pocketbus.core.hooks;

import io.pocketbus.core.engine.Broker;
import io.pocketbus.core.time.Idleness;
import io.pocketbus.spi.Administration;
import io.pocketbus.spi.Connection;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.Scheduler;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One namespace's hooks. Unused, they cost a call two volatile reads. */
public final class Hooks {
    volatile @Nullable Interceptor interceptor;
    volatile @Nullable Observer observer;

    private final Broker broker;
    private final Idleness idleness;
    private final RemoteClients remoteClients;
    /** Weak, so that a client which nobody closed can go. The engine keeps a connection that holds or awaits anything. */
    private final Set<Connection> connections = Collections.newSetFromMap(new WeakHashMap<>());

    /** Creates the hooks of a new namespace. */
    public Hooks(Broker broker) {
        this.broker = broker;
        broker.scheduler().watchDeadlines(broker::nextDeadline);
        idleness = new Idleness(broker.scheduler().timeline());
        remoteClients = new RemoteClients(broker.scheduler(), idleness);
    }

    /** Returns the hooks of the namespace that the connection leads to, which keeps them off the everyday types. */
    public static Hooks behind(Connection connection) {
        return ((HookedConnection) connection).hooks;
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

    /** Opens a connection whose calls can be intercepted. */
    public Connection connect(String host) {
        Connection engine = broker.connect(host);
        synchronized (this) {
            connections.add(engine);
        }
        return new HookedConnection(this, engine);
    }

    /** Returns the engine's open connections. */
    public synchronized List<Connection> connections() {
        return List.copyOf(connections);
    }

    /** Tells whether a client's connection leads to this namespace. */
    public boolean serves(Connection connection) {
        return connection instanceof HookedConnection hooked && hooked.hooks.equals(this);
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

    /** Takes away an entity's message and session locks without counting a delivery (LCK-8). */
    public void loseLocks(EntityPath path, String why) {
        broker.maintenance().loseLocks(path, why);
    }

    /** Returns the namespace's administration. */
    public Administration administration() {
        return broker.administration();
    }

    /** Returns the namespace's time and threads. */
    public Scheduler scheduler() {
        return broker.scheduler();
    }

    /** Tells whether no handler, listener or remote consumer is ready or running. */
    public boolean isIdle() {
        // Reading applies the deadlines that are due, which on real time may be ahead of their timer.
        return broker.events().read(broker.scheduler()::isIdle);
    }

    /** Applies the deadlines that are due, which on real time may be ahead of their timer, and waits for idleness. */
    public void awaitIdle(Duration limit, boolean lenient) {
        var unused = isIdle();
        idleness.await(limit, lenient);
    }

    synchronized void forget(Connection engine) {
        connections.remove(engine);
    }
}
