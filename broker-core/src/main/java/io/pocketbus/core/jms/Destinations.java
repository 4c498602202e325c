package io.pocketbus.core.jms;

import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.core.engine.JmsEntities;
import io.pocketbus.core.engine.JmsEntities.Claim;
import io.pocketbus.core.policy.JmsEntityNames;
import io.pocketbus.core.policy.Names;
import io.pocketbus.core.rules.sql.Selector;
import io.pocketbus.spi.EntityPath;
import java.util.UUID;

/** Finds the entity that one connection's producer or consumer means, and in JMS 2.0 mode creates it. */
final class Destinations {
    private final JmsEntities entities;
    private final JmsClient client;
    private final JmsMode mode;

    Destinations(JmsEntities entities, JmsClient client, JmsMode mode) {
        this.entities = entities;
        this.client = client;
        this.mode = mode;
    }

    /** A temporary destination that has gone is never created again. */
    void createIfAbsent(JmsDestination destination) {
        String name = destination.path().name();
        if (mode.isJms2() && destination.isTopLevel() && !JmsEntityNames.isTemporary(name)) {
            JmsClient.AutoDelete idle = client.autoDelete();
            entities.createIfAbsent(
                    name,
                    destination.isTopic(),
                    destination.isTopic() ? idle.topics() : idle.queues(),
                    client.requireManage());
        }
    }

    /** Tells whether the request is for a subscription of its own, whose rule then applies its selector. */
    static boolean subscribes(ConsumerRequest request) {
        return request.destination().isTopic() && request.destination().isTopLevel();
    }

    /** Returns the consumer's place on the entity that it will read. */
    Claim claim(ConsumerRequest request) {
        JmsDestination destination = request.destination();
        // A selector that will be refused must not leave a new entity behind.
        var unused = new Selector(request.selector());
        createIfAbsent(destination);
        entities.requireOwnIfTemporary(destination.path().name(), this);
        if (subscribes(request) && mode.isJms2()) {
            return entities.subscribe(wanted(request), client.requireManage());
        }
        EntityPath path = subscribes(request) ? existingSubscription(request) : destination.path();
        entities.requireNoSessions(path);
        return new Claim(path, () -> {});
    }

    private JmsEntities.Wanted wanted(ConsumerRequest request) {
        ConsumerRequest.Subscription named = request.subscription();
        boolean durable = named != null && named.durable();
        String name = named == null
                ? JmsEntityNames.subscription(UUID.randomUUID().toString(), "", false)
                : JmsEntityNames.subscription(named.name(), named.global() ? "" : client.id(), durable);
        return new JmsEntities.Wanted(
                request.destination().path().name(),
                name,
                named != null && named.shared(),
                request.selector(),
                durable ? client.autoDelete().subscriptions() : EntityOptions.UNLIMITED);
    }

    /** In JMS 1.1 mode, a durable subscriber's name is that of a subscription which exists (JMS-4). */
    private EntityPath existingSubscription(ConsumerRequest request) {
        String topic = request.destination().path().name();
        String instead = "create a subscription and read it, as the queue '" + topic
                + "/Subscriptions/NAME' or as a durable subscriber of that name";
        ConsumerRequest.Subscription named = request.subscription();
        if (named == null) {
            throw nonDurable(topic, instead);
        }
        if (named.shared()) {
            mode.requireJms2("shared subscriptions", instead);
        }
        return new EntityPath(topic, named.name(), null);
    }

    /** Azure looks for a subscription with the link's name, so this refusal is a not-found. */
    private MessagingEntityNotFoundException nonDurable(String topic, String instead) {
        return Names.notFound(topic + "|qpid-jms:receiver", mode.lacks("non-durable subscriptions", instead));
    }
}
