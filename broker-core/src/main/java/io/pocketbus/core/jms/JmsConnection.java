package io.pocketbus.core.jms;

import io.pocketbus.core.Tier;
import io.pocketbus.core.engine.JmsEntities;
import io.pocketbus.core.policy.JmsEntityNames;
import io.pocketbus.spi.Connection;
import java.util.function.Supplier;

/** One JMS connection to a namespace. Whoever opens its sessions and temporary destinations also ends them. */
public final class JmsConnection {
    private final Supplier<Connection> connector;
    private final JmsEntities entities;
    private final JmsClient client;
    private final JmsMode mode;
    private final Destinations destinations;

    /**
     * Connects.
     *
     * @throws io.pocketbus.ServiceBusException if the tier lacks the mode, or the client id is in use
     */
    public JmsConnection(Supplier<Connection> connector, JmsEntities entities, Tier tier, JmsClient client) {
        this.connector = connector;
        this.entities = entities;
        this.client = client;
        mode = new JmsMode(tier, client.wantsJms2());
        destinations = new Destinations(entities, client, mode);
        if (mode.isJms2() && !entities.claimClientId(client.id(), destinations)) {
            throw new ClientIdInUseException(client.id());
        }
    }

    /** Tells whether the connection is in JMS 2.0 mode. */
    public boolean isJms2() {
        return mode.isJms2();
    }

    /** Opens a session, which is not transacted until it begins a transaction. */
    public JmsSession openSession() {
        return new JmsSession(connector, destinations, mode);
    }

    /** Creates a temporary queue or topic, and returns its name. */
    public String createTemporary(boolean topic) {
        mode.requireJms2("temporary queues or topics", "create a queue for the replies beforehand");
        return entities.createTemporary(topic, destinations, client.requireManage());
    }

    /** Deletes a temporary queue or topic, with what it holds. */
    public void deleteTemporary(String name) {
        entities.deleteTemporary(name);
    }

    /** Returns the topic of a durable subscription, or throws what {@link #unsubscribe} would. */
    public String topicToUnsubscribeFrom(String name, boolean global) {
        return entities.topicToUnsubscribeFrom(durable(name, global), client.requireManage());
    }

    /** Deletes the durable subscription of that name which belongs to this client id, or if global, to none. */
    public void unsubscribe(String name, boolean global) {
        entities.unsubscribe(durable(name, global), client.requireManage());
    }

    /** Frees the client id. Closing twice is harmless. */
    public void close() {
        entities.releaseClientId(client.id(), destinations);
    }

    private String durable(String name, boolean global) {
        mode.requireJms2("unsubscribe", "delete the subscription with an administration client");
        return JmsEntityNames.subscription(name, global ? "" : client.id(), true);
    }
}
