package io.pocketbus.core.entity;

import io.pocketbus.MessagingEntityAlreadyExistsException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.core.delivery.MessageHolder;
import io.pocketbus.core.delivery.MessageStore;
import io.pocketbus.core.delivery.SubQueues;
import io.pocketbus.core.memory.Weights;
import io.pocketbus.core.policy.Names;
import io.pocketbus.core.policy.TierLimits;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.spi.EntityPath;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A namespace's queues and topics, by names that ignore case (ENT-3) and in their order (ADM-7). */
public final class Entities {
    private final Context context;
    private final Routes routes;
    private final TreeMap<String, Destination> byName = new TreeMap<>(Names.ORDER);

    /** Lists of entities and rules that have been asked for since the last change. */
    private Map<String, List<?>> listings = new HashMap<>();

    public Entities(Context context, Routes routes) {
        this.context = context;
        this.routes = routes;
    }

    public Context context() {
        return context;
    }

    public Collection<Destination> all() {
        return byName.values();
    }

    /** Returns the queues, or the topics. */
    public <D extends Destination> Stream<D> all(Class<D> kind) {
        return all().stream().filter(kind::isInstance).map(kind::cast);
    }

    /** Returns the queues and topics, each topic followed by its subscriptions. */
    public List<Entity> withSubscriptions() {
        List<Entity> all = new ArrayList<>();
        for (Destination destination : byName.values()) {
            all.add(destination);
            if (destination instanceof Topic topic) {
                all.addAll(topic.subscriptions());
            }
        }
        return all;
    }

    /** Returns the sub-queues of every queue and subscription. */
    public List<SubQueues> receivable() {
        List<SubQueues> all = new ArrayList<>();
        for (Destination destination : byName.values()) {
            all.addAll(destination.receivable());
        }
        return all;
    }

    public @Nullable Destination find(String name) {
        return byName.get(name);
    }

    public Destination destination(String name) {
        return Names.lookUp(byName, "", name);
    }

    public Queue queue(String name) {
        if (destination(name) instanceof Queue queue) {
            return queue;
        }
        throw Names.notFound(name, "That is the name of a topic, not of a queue.");
    }

    public Topic topic(String name) {
        if (destination(name) instanceof Topic topic) {
            return topic;
        }
        throw Names.notFound(name, "That is the name of a queue, not of a topic.");
    }

    public Subscription subscription(String topicName, String name) {
        return topic(topicName).subscription(name);
    }

    public Entity entity(EntityPath path) {
        return path.subscription() == null ? destination(path.name()) : subscription(path.name(), path.subscription());
    }

    /** Returns what a receiver at the path reads. A topic is not read, but its subscriptions are (ENT-1). */
    public MessageStore store(EntityPath path) {
        return store(entity(path), path);
    }

    /** As {@link #store(EntityPath)}, for a caller who has already found the path's entity. */
    public MessageStore store(Entity entity, EntityPath path) {
        SubQueues subQueues = entity.subQueues();
        if (subQueues == null) {
            String why =
                    "is a topic, which holds no messages and has no dead-letter queue. Receive from one of its subscriptions.";
            throw context.dialect().topicsCanBePeeked()
                    ? Names.notFound(path.toString(), "'" + entity.name() + "' " + why)
                    : ServiceBusException.notAllowed("'" + entity.name() + "' " + why);
        }
        return subQueues.store(path.subQueue());
    }

    /** Returns where the messages at a path lie. Those that are scheduled count as being at their queue or topic. */
    public List<MessageHolder> holdersAt(EntityPath path) {
        Entity entity = entity(path);
        if (path.subQueue() != null || !(entity instanceof Destination destination)) {
            return List.of(store(entity, path));
        }
        return entity instanceof Topic
                ? List.of(destination.scheduled())
                : List.of(store(entity, path), destination.scheduled());
    }

    /** Returns what a sender at the path writes to: never a subscription (ENT-1) or a dead-letter queue (DLQ-3). */
    public Destination destination(EntityPath path) {
        if (entity(path) instanceof Destination destination && path.subQueue() == null) {
            return destination;
        }
        throw ServiceBusException.notAllowed("'" + path + "' cannot be sent to: messages reach a subscription only"
                + " through its topic, and a dead-letter queue only by being dead-lettered. Send to '" + path.name()
                + "'.");
    }

    /** Creates a queue or a topic, as the options say, or in the given topic a subscription that has no rules yet. */
    public Entity create(@Nullable Topic parent, String name, EntityOptions options) {
        if (parent != null) {
            return parent.subscribe(name, (SubscriptionOptions) options, null);
        }
        return add(
                options instanceof QueueOptions queue
                        ? new Queue(this, name, queue)
                        : new Topic(this, name, (TopicOptions) options));
    }

    /** Returns a list of entities or rules, made anew only after a change, so that reading it by pages is not quadratic. */
    @SuppressWarnings("unchecked") // Each key has one type of list.
    public <E, T> List<T> listing(String key, Stream<E> members, Function<E, T> view) {
        return (List<T>)
                listings.computeIfAbsent(key, unused -> members.map(view).toList());
    }

    /** Forgets every entity, as the namespace closes. */
    public void clear() {
        byName.clear();
        definitionsChanged();
    }

    Routes routes() {
        return routes;
    }

    /** Notes that an entity or a rule has been created, updated or deleted. */
    void definitionsChanged() {
        if (!listings.isEmpty()) {
            listings = new HashMap<>();
        }
        // The change may have given waiting dead letters a destination, or have deleted their source.
        routes.forwarder().retryStalled();
    }

    void remove(Destination deleted) {
        byName.remove(deleted.name());
    }

    static MessagingEntityAlreadyExistsException alreadyExists(Entity existing) {
        return new MessagingEntityAlreadyExistsException("The messaging entity '" + existing.path() + "' already"
                + " exists. Names ignore case, and a queue and a topic cannot share one. Update it, or choose another"
                + " name.");
    }

    /** Adds a queue or topic, unless it exists (ENT-4) or the namespace has as many as its tier allows (TIER-6). */
    private Destination add(Destination created) {
        Destination existing = byName.get(created.name());
        if (existing != null) {
            throw alreadyExists(existing);
        }
        TierLimits tier = context.tier();
        if (byName.size() >= tier.maxEntities()) {
            throw new ServiceBusQuotaExceededException("The namespace already has the " + tier.maxEntities()
                    + " queues and topics that its " + tier.label() + " tier allows. Delete some.");
        }
        if (created.isPartitioned()
                && tier.entityPartitions() > 1
                && partitionedCount() >= TierLimits.MAX_PARTITIONED_ENTITIES) {
            throw new ServiceBusQuotaExceededException("The namespace already has the " + partitionedCount()
                    + " partitioned queues and topics that it can have. Delete some, or leave partitioning off.");
        }
        context.requireMemory(Weights.DEFINITION);
        byName.put(created.name(), created);
        context.memory().add(Weights.DEFINITION);
        created.configured();
        return created;
    }

    private long partitionedCount() {
        return all().stream().filter(Destination::isPartitioned).count();
    }
}
