package io.pocketbus.core.engine;

import io.pocketbus.admin.NamespaceProperties;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.QueueProperties;
import io.pocketbus.admin.QueueRuntimeProperties;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.SubscriptionProperties;
import io.pocketbus.admin.SubscriptionRuntimeProperties;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.admin.TopicProperties;
import io.pocketbus.admin.TopicRuntimeProperties;
import io.pocketbus.core.rules.CompiledRule;
import io.pocketbus.spi.Administration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Creates, reads, updates and deletes entities and rules. */
final class EngineAdministration implements Administration {
    private final Broker broker;
    private final Entities entities;
    private final SettingRules settings;

    EngineAdministration(Broker broker, boolean declared) {
        this.broker = broker;
        entities = broker.entities;
        settings = new SettingRules(broker, declared);
    }

    @Override
    public QueueProperties createQueue(String name, QueueOptions options) {
        Names.checkQueueOrTopic(name);
        // Not through call(): a program's first lambda costs more than the rest of its start-up here.
        broker.enter(Broker.EVERY_ENTITY);
        try {
            Queue queue = new Queue(broker, name, settings.queue(options, null));
            entities.add(queue);
            return queue.properties();
        } finally {
            broker.exit(Broker.EVERY_ENTITY);
        }
    }

    @Override
    public QueueProperties getQueue(String name) {
        return broker.call(name, () -> entities.queue(name).properties());
    }

    @Override
    public QueueRuntimeProperties getQueueRuntimeProperties(String name) {
        return broker.call(name, () -> entities.queue(name).runtimeProperties());
    }

    @Override
    public QueueProperties updateQueue(String name, QueueOptions options) {
        return broker.call(() -> {
            Queue queue = entities.queue(name);
            queue.update(settings.queue(options, queue.options()));
            broker.forwarder.retryStalled();
            return queue.properties();
        });
    }

    @Override
    public void deleteQueue(String name) {
        broker.run(() -> entities.queue(name).delete());
    }

    @Override
    public List<QueueProperties> listQueues() {
        return broker.call(
                () -> all(Queue.class).stream().map(Queue::properties).toList());
    }

    @Override
    public TopicProperties createTopic(String name, TopicOptions options) {
        Names.checkQueueOrTopic(name);
        return broker.call(() -> {
            Topic topic = new Topic(broker, name, settings.topic(options, null));
            entities.add(topic);
            return topic.properties();
        });
    }

    @Override
    public TopicProperties getTopic(String name) {
        return broker.call(name, () -> entities.topic(name).properties());
    }

    @Override
    public TopicRuntimeProperties getTopicRuntimeProperties(String name) {
        return broker.call(name, () -> entities.topic(name).runtimeProperties());
    }

    @Override
    public TopicProperties updateTopic(String name, TopicOptions options) {
        return broker.call(() -> {
            Topic topic = entities.topic(name);
            topic.update(settings.topic(options, topic.options()));
            broker.forwarder.retryStalled();
            return topic.properties();
        });
    }

    @Override
    public void deleteTopic(String name) {
        broker.run(() -> entities.topic(name).delete());
    }

    @Override
    public List<TopicProperties> listTopics() {
        return broker.call(
                () -> all(Topic.class).stream().map(Topic::properties).toList());
    }

    @Override
    public SubscriptionProperties createSubscription(
            String topic,
            String name,
            SubscriptionOptions options,
            String ruleName,
            RuleFilter filter,
            @Nullable SqlRuleAction action) {
        Names.checkSubscription(name);
        Subscription.Rule rule = compile(ruleName, filter, action, broker.scheduler.now());
        return broker.call(() -> {
            Subscription created = new Subscription(entities.topic(topic), name, settings.subscription(options, null));
            created.filterExceptionsByDefault = options.deadLetteringOnFilterEvaluationExceptions() == null;
            entities.add(created, rule);
            return created.properties();
        });
    }

    @Override
    public SubscriptionProperties getSubscription(String topic, String name) {
        return broker.call(topic, () -> entities.subscription(topic, name).properties());
    }

    @Override
    public SubscriptionRuntimeProperties getSubscriptionRuntimeProperties(String topic, String name) {
        return broker.call(topic, () -> entities.subscription(topic, name).runtimeProperties());
    }

    @Override
    public SubscriptionProperties updateSubscription(String topic, String name, SubscriptionOptions options) {
        return broker.call(() -> {
            Subscription subscription = entities.subscription(topic, name);
            subscription.update(settings.subscription(options, subscription.options()));
            return subscription.properties();
        });
    }

    @Override
    public void deleteSubscription(String topic, String name) {
        broker.run(() -> entities.subscription(topic, name).delete());
    }

    @Override
    public List<SubscriptionProperties> listSubscriptions(String topic) {
        return broker.call(
                topic,
                () -> entities.topic(topic).subscriptions.values().stream()
                        .map(Subscription::properties)
                        .toList());
    }

    @Override
    public RuleProperties createRule(
            String topic, String subscription, String name, RuleFilter filter, @Nullable SqlRuleAction action) {
        Subscription.Rule rule = compile(name, filter, action, broker.scheduler.now());
        return broker.call(() -> {
            Subscription owner = entities.subscription(topic, subscription);
            Admission.checkMemory(broker, rule.weight());
            owner.addRule(rule, null);
            return rule.properties();
        });
    }

    @Override
    public RuleProperties getRule(String topic, String subscription, String name) {
        return broker.call(
                topic,
                () -> entities.subscription(topic, subscription).rule(name).properties());
    }

    @Override
    public RuleProperties updateRule(
            String topic, String subscription, String name, RuleFilter filter, @Nullable SqlRuleAction action) {
        RuleProperties present = getRule(topic, subscription, name);
        Subscription.Rule rule = compile(present.name(), filter, action, present.createdAt());
        return broker.call(() -> {
            Subscription owner = entities.subscription(topic, subscription);
            Subscription.Rule replaced = owner.rule(name);
            if (rule.weight() > replaced.weight()) {
                Admission.checkMemory(broker, rule.weight() - replaced.weight());
            }
            owner.addRule(rule, replaced);
            return rule.properties();
        });
    }

    @Override
    public void deleteRule(String topic, String subscription, String name) {
        broker.run(() -> {
            Subscription owner = entities.subscription(topic, subscription);
            owner.removeRule(owner.rule(name));
        });
    }

    @Override
    public List<RuleProperties> listRules(String topic, String subscription) {
        return broker.call(
                topic, () -> entities.subscription(topic, subscription).listRules());
    }

    @Override
    public NamespaceProperties getNamespaceProperties() {
        Instant created = broker.timeline.instantAt(broker.createdAt);
        TierLimits limits = broker.limits;
        return broker.call(() -> new NamespaceProperties(
                broker.name, null, limits.label(), limits.messagingUnits(), "Messaging", created, created));
    }

    /** Parses outside the lock. */
    private static Subscription.Rule compile(
            String name, RuleFilter filter, @Nullable SqlRuleAction action, Instant createdAt) {
        Names.checkRule(name);
        return new Subscription.Rule(
                new RuleProperties(name, filter, action, createdAt), CompiledRule.compile(name, filter, action));
    }

    private <T extends Destination> List<T> all(Class<T> kind) {
        return entities.all().stream().filter(kind::isInstance).map(kind::cast).toList();
    }
}
