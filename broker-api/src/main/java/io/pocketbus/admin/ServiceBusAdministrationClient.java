package io.pocketbus.admin;

import static java.util.Objects.requireNonNull;

import io.pocketbus.ClientOptions;
import io.pocketbus.ClosedException;
import io.pocketbus.MessagingEntityAlreadyExistsException;
import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.ServiceBusConnectionStringProperties;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.internal.Backends;
import io.pocketbus.spi.Administration;
import io.pocketbus.spi.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Creates, reads, updates, deletes and lists queues, topics, subscriptions and rules. It is thread-safe. Names are
 * compared without case.
 *
 * <p>A call that fails changes nothing, and throws:
 *
 * <ul>
 *   <li>{@link MessagingEntityNotFoundException} if the entity, or its parent, does not exist;
 *   <li>{@link MessagingEntityAlreadyExistsException} if the name of a new entity is taken;
 *   <li>{@link ServiceBusQuotaExceededException} if the namespace or topic has no room for another;
 *   <li>{@link IllegalArgumentException} for a bad name, invalid SQL, a forward to a missing entity, or a setting
 *       that the tier lacks or that cannot change;
 *   <li>{@link IllegalStateException} if this client is closed.
 * </ul>
 */
public final class ServiceBusAdministrationClient implements AutoCloseable {
    private final Administration administration;
    private final @Nullable Connection ownConnection;
    private volatile boolean closed;

    /** Creates a client of a back end, which stays open when the client is closed. */
    public ServiceBusAdministrationClient(Administration administration) {
        this.administration = requireNonNull(administration, "administration");
        this.ownConnection = null;
    }

    private ServiceBusAdministrationClient(Connection connection) {
        this.administration = connection.administration();
        this.ownConnection = connection;
    }

    /**
     * Returns a client of the namespace that a connection string names, in this JVM or on Azure.
     *
     * @throws IllegalArgumentException if the string is malformed, or no back end serves its host
     */
    public static ServiceBusAdministrationClient fromConnectionString(String connectionString) {
        return fromConnectionString(connectionString, ClientOptions.defaults());
    }

    /** As {@link #fromConnectionString(String)}, with options. */
    public static ServiceBusAdministrationClient fromConnectionString(String connectionString, ClientOptions options) {
        return new ServiceBusAdministrationClient(
                Backends.connect(ServiceBusConnectionStringProperties.parse(connectionString), options));
    }

    /**
     * Returns a client that signs in with a credential: with {@code broker-azure}, one of the Azure SDK's.
     *
     * @throws IllegalArgumentException if no back end takes that host and credential
     */
    public static ServiceBusAdministrationClient fromCredential(String fullyQualifiedNamespace, Object credential) {
        return fromCredential(fullyQualifiedNamespace, credential, ClientOptions.defaults());
    }

    /** As {@link #fromCredential(String, Object)}, with options. */
    public static ServiceBusAdministrationClient fromCredential(
            String fullyQualifiedNamespace, Object credential, ClientOptions options) {
        return new ServiceBusAdministrationClient(Backends.connect(fullyQualifiedNamespace, credential, options));
    }

    /** Creates a queue with Azure's defaults. */
    public QueueProperties createQueue(String name) {
        return createQueue(name, QueueOptions.defaults());
    }

    /** Creates a queue. */
    public QueueProperties createQueue(String name, QueueOptions options) {
        return open().createQueue(named(name, "name"), settable(options));
    }

    /** Returns the queue, after creating it with Azure's defaults if it does not exist. */
    public QueueProperties createQueueIfAbsent(String name) {
        return findOrCreate(() -> getQueue(name), () -> createQueue(name));
    }

    /** Returns the queue, after creating it if it does not exist. One that exists keeps its settings. */
    public QueueProperties createQueueIfAbsent(String name, QueueOptions options) {
        return findOrCreate(() -> getQueue(name), () -> createQueue(name, options));
    }

    /** Returns a queue and its settings. */
    public QueueProperties getQueue(String name) {
        return open().getQueue(named(name, "name"));
    }

    /** Returns whether the queue exists. */
    public boolean queueExists(String name) {
        return find(() -> getQueue(name)) != null;
    }

    /** Returns a queue's counts and times. */
    public QueueRuntimeProperties getQueueRuntimeProperties(String name) {
        return open().getQueueRuntimeProperties(named(name, "name"));
    }

    /** Replaces all the settings of a queue: what the options do not name returns to its default. Sessions, duplicate detection and partitioning cannot be turned on or off. */
    public QueueProperties updateQueue(String name, QueueOptions options) {
        return open().updateQueue(named(name, "name"), settable(options));
    }

    /**
     * Changes some settings of a queue and keeps the others: the function is given a builder that starts from the
     * present ones. Azure has no conditional update, so a change that another client makes in between is overwritten.
     */
    public synchronized QueueProperties updateQueue(String name, UnaryOperator<QueueOptions.Builder> change) {
        return updateQueue(
                name, change.apply(getQueue(name).options().toBuilder()).build());
    }

    /** Deletes a queue with everything in it. */
    public void deleteQueue(String name) {
        open().deleteQueue(named(name, "name"));
    }

    /** Returns every queue, ordered by name. */
    public List<QueueProperties> listQueues() {
        return open().listQueues();
    }

    /** Returns the counts and times of every queue, ordered by name. */
    public List<QueueRuntimeProperties> listQueuesRuntimeProperties() {
        return lookUpEach(listQueues(), queue -> getQueueRuntimeProperties(queue.name()));
    }

    /** Creates a topic with Azure's defaults. */
    public TopicProperties createTopic(String name) {
        return createTopic(name, TopicOptions.defaults());
    }

    /** Creates a topic. */
    public TopicProperties createTopic(String name, TopicOptions options) {
        return open().createTopic(named(name, "name"), settable(options));
    }

    /** Returns the topic, after creating it with Azure's defaults if it does not exist. */
    public TopicProperties createTopicIfAbsent(String name) {
        return findOrCreate(() -> getTopic(name), () -> createTopic(name));
    }

    /** Returns the topic, after creating it if it does not exist. One that exists keeps its settings. */
    public TopicProperties createTopicIfAbsent(String name, TopicOptions options) {
        return findOrCreate(() -> getTopic(name), () -> createTopic(name, options));
    }

    /** Returns a topic and its settings. */
    public TopicProperties getTopic(String name) {
        return open().getTopic(named(name, "name"));
    }

    /** Returns whether the topic exists. */
    public boolean topicExists(String name) {
        return find(() -> getTopic(name)) != null;
    }

    /** Returns a topic's counts and times. */
    public TopicRuntimeProperties getTopicRuntimeProperties(String name) {
        return open().getTopicRuntimeProperties(named(name, "name"));
    }

    /** Replaces all the settings of a topic: what the options do not name returns to its default. Duplicate detection and partitioning cannot be turned on or off. */
    public TopicProperties updateTopic(String name, TopicOptions options) {
        return open().updateTopic(named(name, "name"), settable(options));
    }

    /**
     * Changes some settings of a topic and keeps the others: the function is given a builder that starts from the
     * present ones. Azure has no conditional update, so a change that another client makes in between is overwritten.
     */
    public synchronized TopicProperties updateTopic(String name, UnaryOperator<TopicOptions.Builder> change) {
        return updateTopic(
                name, change.apply(getTopic(name).options().toBuilder()).build());
    }

    /** Deletes a topic with everything in it. */
    public void deleteTopic(String name) {
        open().deleteTopic(named(name, "name"));
    }

    /** Returns every topic, ordered by name. */
    public List<TopicProperties> listTopics() {
        return open().listTopics();
    }

    /** Returns the counts and times of every topic, ordered by name. */
    public List<TopicRuntimeProperties> listTopicsRuntimeProperties() {
        return lookUpEach(listTopics(), topic -> getTopicRuntimeProperties(topic.name()));
    }

    /** Creates a subscription with Azure's defaults and the rule {@code $Default}, which selects every message. */
    public SubscriptionProperties createSubscription(String topic, String name) {
        return createSubscription(topic, name, SubscriptionOptions.defaults());
    }

    /** Creates a subscription with the rule {@code $Default}, which selects every message. */
    public SubscriptionProperties createSubscription(String topic, String name, SubscriptionOptions options) {
        return createSubscription(topic, name, options, RuleProperties.DEFAULT_RULE_NAME, new TrueRuleFilter());
    }

    /** Creates a subscription whose only rule is the given one, without an action. */
    public SubscriptionProperties createSubscription(
            String topic, String name, SubscriptionOptions options, String ruleName, RuleFilter filter) {
        return createSubscription(topic, name, options, ruleName, filter, null);
    }

    /** Creates a subscription whose only rule is the given one. If the rule is refused, nothing is created. */
    public SubscriptionProperties createSubscription(
            String topic,
            String name,
            SubscriptionOptions options,
            String ruleName,
            RuleFilter filter,
            @Nullable SqlRuleAction action) {
        return open().createSubscription(
                        named(topic, "topic"),
                        named(name, "name"),
                        settable(options),
                        named(ruleName, "ruleName"),
                        requireNonNull(filter, "filter"),
                        action);
    }

    /** Returns the subscription, after creating it with Azure's defaults if it does not exist. */
    public SubscriptionProperties createSubscriptionIfAbsent(String topic, String name) {
        return findOrCreate(() -> getSubscription(topic, name), () -> createSubscription(topic, name));
    }

    /** Returns the subscription, after creating it if it does not exist. One that exists keeps its settings. */
    public SubscriptionProperties createSubscriptionIfAbsent(String topic, String name, SubscriptionOptions options) {
        return findOrCreate(() -> getSubscription(topic, name), () -> createSubscription(topic, name, options));
    }

    /** Returns the subscription, after creating it with this rule alone if it does not exist. One that exists keeps its settings and rules. */
    public SubscriptionProperties createSubscriptionIfAbsent(
            String topic, String name, SubscriptionOptions options, String ruleName, RuleFilter filter) {
        return findOrCreate(
                () -> getSubscription(topic, name), () -> createSubscription(topic, name, options, ruleName, filter));
    }

    /** Returns a subscription and its settings. */
    public SubscriptionProperties getSubscription(String topic, String name) {
        return open().getSubscription(named(topic, "topic"), named(name, "name"));
    }

    /** Returns whether the subscription exists. */
    public boolean subscriptionExists(String topic, String name) {
        return find(() -> getSubscription(topic, name)) != null;
    }

    /** Returns a subscription's counts and times. */
    public SubscriptionRuntimeProperties getSubscriptionRuntimeProperties(String topic, String name) {
        return open().getSubscriptionRuntimeProperties(named(topic, "topic"), named(name, "name"));
    }

    /** Replaces all the settings of a subscription: what the options do not name returns to its default. Sessions cannot be turned on or off. */
    public SubscriptionProperties updateSubscription(String topic, String name, SubscriptionOptions options) {
        return open().updateSubscription(named(topic, "topic"), named(name, "name"), settable(options));
    }

    /**
     * Changes some settings of a subscription and keeps the others: the function is given a builder that starts from the
     * present ones. Azure has no conditional update, so a change that another client makes in between is overwritten.
     */
    public synchronized SubscriptionProperties updateSubscription(
            String topic, String name, UnaryOperator<SubscriptionOptions.Builder> change) {
        return updateSubscription(
                topic,
                name,
                change.apply(getSubscription(topic, name).options().toBuilder()).build());
    }

    /** Deletes a subscription with everything in it. */
    public void deleteSubscription(String topic, String name) {
        open().deleteSubscription(named(topic, "topic"), named(name, "name"));
    }

    /** Returns the subscriptions of a topic, ordered by name. */
    public List<SubscriptionProperties> listSubscriptions(String topic) {
        return open().listSubscriptions(named(topic, "topic"));
    }

    /** Returns the counts and times of the subscriptions of a topic, ordered by name. */
    public List<SubscriptionRuntimeProperties> listSubscriptionsRuntimeProperties(String topic) {
        return lookUpEach(
                listSubscriptions(topic), subscription -> getSubscriptionRuntimeProperties(topic, subscription.name()));
    }

    /** Adds a rule without an action. {@code $Default} goes on selecting every message until it is deleted. */
    public RuleProperties createRule(String topic, String subscription, String name, RuleFilter filter) {
        return createRule(topic, subscription, name, filter, null);
    }

    /** Adds a rule, which applies to later messages. With an action, it makes a copy of its own. */
    public RuleProperties createRule(
            String topic, String subscription, String name, RuleFilter filter, @Nullable SqlRuleAction action) {
        return open().createRule(
                        named(topic, "topic"),
                        named(subscription, "subscription"),
                        named(name, "name"),
                        requireNonNull(filter, "filter"),
                        action);
    }

    /** Returns the rule, after adding it without an action if it does not exist. One that exists stays as it is. */
    public RuleProperties createRuleIfAbsent(String topic, String subscription, String name, RuleFilter filter) {
        return findOrCreate(
                () -> getRule(topic, subscription, name), () -> createRule(topic, subscription, name, filter));
    }

    /** Returns the rule, after adding it if it does not exist. One that exists stays as it is. */
    public RuleProperties createRuleIfAbsent(
            String topic, String subscription, String name, RuleFilter filter, @Nullable SqlRuleAction action) {
        return findOrCreate(
                () -> getRule(topic, subscription, name), () -> createRule(topic, subscription, name, filter, action));
    }

    /** Returns a rule. */
    public RuleProperties getRule(String topic, String subscription, String name) {
        return open().getRule(named(topic, "topic"), named(subscription, "subscription"), named(name, "name"));
    }

    /** Returns whether the rule exists. */
    public boolean ruleExists(String topic, String subscription, String name) {
        return find(() -> getRule(topic, subscription, name)) != null;
    }

    /** Replaces a rule's filter and removes its action. */
    public RuleProperties updateRule(String topic, String subscription, String name, RuleFilter filter) {
        return updateRule(topic, subscription, name, filter, null);
    }

    /** Replaces a rule's filter and action. */
    public RuleProperties updateRule(
            String topic, String subscription, String name, RuleFilter filter, @Nullable SqlRuleAction action) {
        return open().updateRule(
                        named(topic, "topic"),
                        named(subscription, "subscription"),
                        named(name, "name"),
                        requireNonNull(filter, "filter"),
                        action);
    }

    /** Deletes a rule. A subscription without rules gets no messages. */
    public void deleteRule(String topic, String subscription, String name) {
        open().deleteRule(named(topic, "topic"), named(subscription, "subscription"), named(name, "name"));
    }

    /** Returns the rules of a subscription, ordered by name. */
    public List<RuleProperties> listRules(String topic, String subscription) {
        return open().listRules(named(topic, "topic"), named(subscription, "subscription"));
    }

    /** Returns the namespace's name and tier. */
    public NamespaceProperties getNamespaceProperties() {
        return open().getNamespaceProperties();
    }

    /** Closes this client. Closing it again does nothing. */
    @Override
    public synchronized void close() {
        if (!closed && ownConnection != null) {
            ownConnection.close();
        }
        closed = true;
    }

    private Administration open() {
        if (closed) {
            throw new ClosedException("This administration client is closed. Create another.");
        }
        return administration;
    }

    private static String named(String value, String argument) {
        if (requireNonNull(value, argument).isEmpty()) {
            throw new IllegalArgumentException(argument + " must not be empty.");
        }
        return value;
    }

    private static <O extends EntityOptions> O settable(O options) {
        if (!requireNonNull(options, "options").status().isSettable()) {
            throw new IllegalArgumentException(
                    "status must be ACTIVE, DISABLED, SEND_DISABLED or RECEIVE_DISABLED, but was " + options.status()
                            + ".");
        }
        return options;
    }

    private static <T> @Nullable T find(Supplier<T> lookUp) {
        try {
            return lookUp.get();
        } catch (MessagingEntityNotFoundException absent) {
            return null;
        }
    }

    private static <T> T findOrCreate(Supplier<T> lookUp, Supplier<T> create) {
        T found = find(lookUp);
        if (found != null) {
            return found;
        }
        try {
            return create.get();
        } catch (MessagingEntityAlreadyExistsException taken) {
            // Either another client has just created it, or an entity of another kind has the name.
            found = find(lookUp);
            if (found == null) {
                throw taken;
            }
            return found;
        }
    }

    /** Leaves out an entity that was deleted after it was listed. */
    private static <E, T> List<T> lookUpEach(List<E> entities, Function<E, T> lookUp) {
        List<T> results = new ArrayList<>();
        for (E entity : entities) {
            T result = find(() -> lookUp.apply(entity));
            if (result != null) {
                results.add(result);
            }
        }
        return List.copyOf(results);
    }
}
