package io.pocketbus.test;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.core.Adapters;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.faults.FaultInjector;
import io.pocketbus.core.hooks.Hooks;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.Plumbing;
import java.util.List;

/**
 * Makes a namespace fail as Azure sometimes does. Faults reach every client, also those that exist already and those
 * of the AMQP endpoint. {@code bus.reset()} forgets them.
 */
public final class Faults extends CallFaults {
    private final Hooks hooks;

    private Faults(Pocketbus bus) {
        super(bus, null);
        hooks = Adapters.hooks(bus);
    }

    /** Returns the faults of a namespace. All that this returns for one namespace share their state. */
    public static Faults of(Pocketbus bus) {
        return new Faults(bus);
    }

    /**
     * Aims faults at an entity with its sub-queues; a topic includes its subscriptions.
     *
     * @param entityPath such as {@code orders}, {@code events/subscriptions/audit} or {@code orders/$deadletterqueue}
     * @throws io.pocketbus.MessagingEntityNotFoundException if there is no such entity
     */
    public CallFaults on(String entityPath) {
        var unused = bus.inspect(entityPath);
        return new CallFaults(bus, EntityPath.parse(entityPath));
    }

    /**
     * Takes away the message and session locks of an entity, or of a topic's subscriptions, as a service update does.
     * The messages are available again at once, no delivery is counted, and the holders get a lock-lost exception.
     *
     * @throws io.pocketbus.MessagingEntityNotFoundException if there is no such entity
     */
    public void loseLocks(String entityPath) {
        injector().loseLocks(EntityPath.parse(entityPath));
    }

    /** As {@link #loseLocks(String)}, for every entity. */
    public void loseLocks() {
        injector().loseLocks();
    }

    /**
     * Breaks a client's connection. Its locks and sessions are freed without counting a delivery, its transactions roll
     * back and its waiting calls fail. Its next call reconnects.
     *
     * @throws IllegalArgumentException if the client belongs to another namespace
     */
    public void dropConnection(ServiceBusClient client) {
        if (!hooks.serves(Plumbing.connectionOf(client))) {
            throw new IllegalArgumentException(
                    "The client is not an in-process client of " + bus + ". For SDK clients, call dropConnections().");
        }
        injector().drop(Plumbing.connectionOf(client), "a client's connection was dropped");
    }

    /** As {@link #dropConnection}, for every client. An SDK client keeps its socket, and loses what it held. */
    public void dropConnections() {
        injector().dropConnections();
    }

    /**
     * From now on, drops any connection that has been idle for ten minutes of the namespace's time, as Azure does.
     * Renewing a lock does not count as traffic, so a very slow handler loses its message although it renews.
     */
    public void closeIdleConnections() {
        injector().closeIdleConnections();
    }

    /** Returns a line for each of the latest thousand faults that struck a call or a connection, oldest first. */
    public List<String> injected() {
        return hooks.interceptor() instanceof FaultInjector injector ? injector.log() : List.of();
    }

    /** Calls off the faults that have not struck yet, the chaos and the closing of idle connections. */
    public void clear() {
        if (hooks.interceptor() instanceof FaultInjector injector) {
            injector.clear();
        }
    }
}
