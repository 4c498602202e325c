package io.pocketbus.core.engine;

import io.pocketbus.MessagingEntityAlreadyExistsException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.spi.EntityPath;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A namespace's queues and topics, by names that ignore case (ENT-3) and in their order (ADM-7). */
final class Entities {
    private final Broker broker;
    private final TreeMap<String, Destination> byName = new TreeMap<>(Names.ORDER);
    private int partitionedCount;

    Entities(Broker broker) {
        this.broker = broker;
    }

    Collection<Destination> all() {
        return byName.values();
    }

    List<Mailbox> mailboxes() {
        List<Mailbox> mailboxes = new ArrayList<>();
        for (Destination destination : byName.values()) {
            mailboxes.addAll(destination.mailboxes());
        }
        return mailboxes;
    }

    @Nullable
    Destination find(String name) {
        return byName.get(name);
    }

    Destination destination(String name) {
        Destination destination = byName.get(name);
        if (destination == null) {
            throw Names.notFound(name, name, byName.navigableKeySet());
        }
        return destination;
    }

    Queue queue(String name) {
        if (destination(name) instanceof Queue queue) {
            return queue;
        }
        throw Names.notFound(name, "That is the name of a topic, not of a queue.");
    }

    Topic topic(String name) {
        if (destination(name) instanceof Topic topic) {
            return topic;
        }
        throw Names.notFound(name, "That is the name of a queue, not of a topic.");
    }

    Subscription subscription(String topicName, String name) {
        Topic topic = topic(topicName);
        Subscription subscription = topic.subscriptions.get(name);
        if (subscription == null) {
            throw Names.notFound(topic.name + "/Subscriptions/" + name, name, topic.subscriptions.navigableKeySet());
        }
        return subscription;
    }

    Entity entity(EntityPath path) {
        return path.subscription() == null ? destination(path.name()) : subscription(path.name(), path.subscription());
    }

    /** Returns what a receiver at the path reads (ENT-1). */
    MessageStore store(EntityPath path) {
        Entity entity = entity(path);
        if (entity instanceof Topic) {
            throw ServiceBusException.notAllowed("'" + entity.name + "' is a topic, which holds no messages and has no"
                    + " dead-letter queue. Receive from one of its subscriptions.");
        }
        return entity.mailboxes().get(0).store(path.subQueue());
    }

    /** Returns what a sender at the path writes to (ENT-1, DLQ-3). */
    Destination destination(EntityPath path) {
        if (entity(path) instanceof Destination destination && path.subQueue() == null) {
            return destination;
        }
        throw ServiceBusException.notAllowed("'" + path + "' cannot be sent to: messages reach a subscription only"
                + " through its topic, and a dead-letter queue only by being dead-lettered. Send to '" + path.name()
                + "'.");
    }

    /** ENT-4, TIER-6 */
    void add(Destination created) {
        Destination existing = byName.get(created.name);
        if (existing != null) {
            throw alreadyExists(existing);
        }
        TierLimits limits = broker.limits;
        if (byName.size() >= limits.maxEntities()) {
            throw new ServiceBusQuotaExceededException("The namespace already has the " + limits.maxEntities()
                    + " queues and topics that its " + limits.label() + " tier allows. Delete some.");
        }
        boolean counted = countsAsPartitioned(created);
        if (counted && partitionedCount >= TierLimits.MAX_PARTITIONED_ENTITIES) {
            throw new ServiceBusQuotaExceededException("The namespace already has the " + partitionedCount
                    + " partitioned queues and topics that it can have. Delete some, or leave partitioning off.");
        }
        Admission.checkMemory(broker, Storage.DEFINITION_WEIGHT);
        byName.put(created.name, created);
        partitionedCount += counted ? 1 : 0;
        opened(created);
        broker.forwarder.retryStalled();
    }

    /** ENT-4, RUL-11 */
    void add(Subscription created, Subscription.Rule firstRule) {
        Topic topic = created.topic;
        Subscription existing = topic.subscriptions.get(created.name);
        if (existing != null) {
            throw alreadyExists(existing);
        }
        if (topic.subscriptions.size() >= TierLimits.MAX_SUBSCRIPTIONS) {
            throw new ServiceBusQuotaExceededException("The topic '" + topic.name + "' already has the "
                    + TierLimits.MAX_SUBSCRIPTIONS + " subscriptions that a topic can have. Delete some, or forward"
                    + " one to a second topic.");
        }
        Admission.checkMemory(broker, Storage.DEFINITION_WEIGHT + firstRule.weight());
        created.addRule(firstRule, null);
        topic.subscriptions.put(created.name, created);
        opened(created);
    }

    void remove(Destination deleted) {
        byName.remove(deleted.name);
        partitionedCount -= countsAsPartitioned(deleted) ? 1 : 0;
    }

    void clear() {
        byName.clear();
    }

    /** Applies time to live now, where it would otherwise wait for a receiver. The slice must have been lifted. */
    void expireEverywhere() {
        for (Mailbox mailbox : mailboxes()) {
            if (mailbox.main.expiry != null) {
                mailbox.main.expiry.apply();
            }
        }
    }

    private void opened(Entity created) {
        broker.memory.add(Storage.DEFINITION_WEIGHT);
        created.configured();
    }

    private boolean countsAsPartitioned(Destination destination) {
        return destination.isPartitioned() && broker.limits.entityPartitions() > 1;
    }

    private static MessagingEntityAlreadyExistsException alreadyExists(Entity existing) {
        return new MessagingEntityAlreadyExistsException("The messaging entity '" + existing.path() + "' already"
                + " exists. Names ignore case, and a queue and a topic cannot share one. Update it, or choose another"
                + " name.");
    }
}
