package io.pocketbus.core.engine;

import io.pocketbus.admin.NamespaceProperties;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.QueueProperties;
import io.pocketbus.admin.QueueRuntimeProperties;
import io.pocketbus.admin.ReceivableOptions;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.SubscriptionProperties;
import io.pocketbus.admin.SubscriptionRuntimeProperties;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.admin.TopicProperties;
import io.pocketbus.admin.TopicRuntimeProperties;
import io.pocketbus.core.entity.Destination;
import io.pocketbus.core.entity.Entities;
import io.pocketbus.core.entity.Queue;
import io.pocketbus.core.entity.Rule;
import io.pocketbus.core.entity.Subscription;
import io.pocketbus.core.entity.Topic;
import io.pocketbus.core.policy.Names;
import io.pocketbus.core.policy.SettingRules;
import io.pocketbus.core.policy.TierLimits;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.spi.Administration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates, reads, updates and deletes entities and rules. */
final class EngineAdministration implements Administration {
    private final Context context;
    private final Operations operations;
    private final Entities entities;
    private final SettingRules settings;
    private final boolean declared;

    /** See {@link Broker#declarations} for what a declared topology may do. */
    EngineAdministration(Namespace namespace, boolean declared) {
        this.declared = declared;
        context = namespace.context();
        operations = namespace.operations();
        entities = namespace.entities();
        settings = new SettingRules(context.tier(), context.dialect(), declared);
    }

    @Override
    public QueueProperties createQueue(String name, QueueOptions options) {
        Names.checkQueueOrTopic(name);
        // Not through call(): a program's first lambda costs more than the rest of its start-up here.
        QueueProperties created;
        operations.enter();
        try {
            QueueOptions checked = settings.queue(options, null);
            checkForwarding(checked, null);
            created = properties(entities.createQueue(name, checked));
        } finally {
            operations.exit();
        }
        context.journal().awaitDurable();
        return created;
    }

    @Override
    public QueueProperties getQueue(String name) {
        return operations.call(() -> properties(entities.queue(name)));
    }

    @Override
    public QueueRuntimeProperties getQueueRuntimeProperties(String name) {
        return operations.call(() -> {
            Queue queue = entities.queue(name);
            return queue.runtimeProperties(nameOf(queue));
        });
    }

    @Override
    public QueueProperties updateQueue(String name, QueueOptions options) {
        return operations.callDurably(() -> {
            Queue queue = entities.queue(name);
            QueueOptions checked = settings.queue(options, queue.options());
            checkForwarding(checked, queue.options());
            queue.update(checked);
            return properties(queue);
        });
    }

    @Override
    public void deleteQueue(String name) {
        operations.runDurably(() -> entities.queue(name).delete());
    }

    @Override
    public List<QueueProperties> listQueues() {
        return operations.call(() ->
                listing("queues", () -> all(Queue.class).map(this::properties).toList()));
    }

    @Override
    public TopicProperties createTopic(String name, TopicOptions options) {
        Names.checkQueueOrTopic(name);
        return operations.callDurably(() -> properties(entities.createTopic(name, settings.topic(options, null))));
    }

    @Override
    public TopicProperties getTopic(String name) {
        return operations.call(() -> properties(entities.topic(name)));
    }

    @Override
    public TopicRuntimeProperties getTopicRuntimeProperties(String name) {
        return operations.call(() -> {
            Topic topic = entities.topic(name);
            return topic.runtimeProperties(nameOf(topic));
        });
    }

    @Override
    public TopicProperties updateTopic(String name, TopicOptions options) {
        return operations.callDurably(() -> {
            Topic topic = entities.topic(name);
            topic.update(settings.topic(options, topic.options()));
            return properties(topic);
        });
    }

    @Override
    public void deleteTopic(String name) {
        operations.runDurably(() -> entities.topic(name).delete());
    }

    @Override
    public List<TopicProperties> listTopics() {
        return operations.call(() ->
                listing("topics", () -> all(Topic.class).map(this::properties).toList()));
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
        Rule rule = Rule.checked(
                new RuleProperties(ruleName, filter, action, context.scheduler().now()));
        return operations.callDurably(() -> {
            Topic parent = entities.topic(topic);
            SubscriptionOptions checked = settings.subscription(options, null);
            checkForwarding(checked, null);
            return properties(parent.subscribe(name, checked, rule));
        });
    }

    @Override
    public SubscriptionProperties getSubscription(String topic, String name) {
        return operations.call(() -> properties(entities.subscription(topic, name)));
    }

    @Override
    public SubscriptionRuntimeProperties getSubscriptionRuntimeProperties(String topic, String name) {
        return operations.call(() -> {
            Subscription subscription = entities.subscription(topic, name);
            return subscription.runtimeProperties(nameOf(subscription.root()));
        });
    }

    @Override
    public SubscriptionProperties updateSubscription(String topic, String name, SubscriptionOptions options) {
        return operations.callDurably(() -> {
            Subscription subscription = entities.subscription(topic, name);
            SubscriptionOptions checked = settings.subscription(options, subscription.options());
            checkForwarding(checked, subscription.options());
            subscription.update(checked);
            return properties(subscription);
        });
    }

    @Override
    public void deleteSubscription(String topic, String name) {
        operations.runDurably(() -> entities.subscription(topic, name).delete());
    }

    @Override
    public List<SubscriptionProperties> listSubscriptions(String topic) {
        return operations.call(() -> {
            Topic parent = entities.topic(topic);
            return listing(
                    "subscriptions of " + parent.path(),
                    () -> parent.subscriptions().stream().map(this::properties).toList());
        });
    }

    @Override
    public RuleProperties createRule(
            String topic, String subscription, String name, RuleFilter filter, @Nullable SqlRuleAction action) {
        Rule rule = Rule.checked(
                new RuleProperties(name, filter, action, context.scheduler().now()));
        operations.runDurably(() -> entities.subscription(topic, subscription).addRule(rule, null));
        return rule.properties();
    }

    @Override
    public RuleProperties getRule(String topic, String subscription, String name) {
        return operations.call(
                () -> entities.subscription(topic, subscription).rule(name).properties());
    }

    @Override
    public RuleProperties updateRule(
            String topic, String subscription, String name, RuleFilter filter, @Nullable SqlRuleAction action) {
        RuleProperties present = getRule(topic, subscription, name);
        Rule rule = Rule.checked(new RuleProperties(present.name(), filter, action, present.createdAt()));
        operations.runDurably(() -> {
            Subscription owner = entities.subscription(topic, subscription);
            owner.addRule(rule, owner.rule(name));
        });
        return rule.properties();
    }

    @Override
    public void deleteRule(String topic, String subscription, String name) {
        operations.runDurably(() -> {
            Subscription owner = entities.subscription(topic, subscription);
            owner.removeRule(owner.rule(name));
        });
    }

    @Override
    public List<RuleProperties> listRules(String topic, String subscription) {
        return operations.call(() -> {
            Subscription owner = entities.subscription(topic, subscription);
            return listing(
                    "rules of " + owner.path(),
                    () -> owner.rules().stream().map(Rule::properties).toList());
        });
    }

    @Override
    public NamespaceProperties getNamespaceProperties() {
        Instant created = context.createdAt();
        TierLimits tier = context.tier();
        return operations.call(() -> new NamespaceProperties(
                context.name(), null, tier.label(), tier.messagingUnits(), "Messaging", created, created));
    }

    private void checkForwarding(ReceivableOptions wanted, @Nullable ReceivableOptions present) {
        checkTarget("forwardTo", wanted.forwardTo(), present == null ? null : present.forwardTo());
        checkTarget(
                "forwardDeadLetteredMessagesTo",
                wanted.forwardDeadLetteredMessagesTo(),
                present == null ? null : present.forwardDeadLetteredMessagesTo());
    }

    /** A destination must exist when it is first named (FWD-2). */
    private void checkTarget(String setting, @Nullable String target, @Nullable String present) {
        boolean unchanged = target == null || (present != null && Names.ORDER.compare(target, present) == 0);
        if (target != null && !unchanged && !declared && entities.find(target) == null) {
            throw new IllegalArgumentException(setting + " names '" + Names.shorten(target) + "', which is not a queue"
                    + " or topic of this namespace. Create the destination first; a subscription or dead-letter queue"
                    + " cannot be one.");
        }
    }

    private String nameOf(Destination destination) {
        return declared ? destination.name() : context.dialect().reportedName(destination.name());
    }

    private QueueProperties properties(Queue queue) {
        return new QueueProperties(nameOf(queue), queue.options());
    }

    private TopicProperties properties(Topic topic) {
        return new TopicProperties(nameOf(topic), topic.options());
    }

    private SubscriptionProperties properties(Subscription subscription) {
        return new SubscriptionProperties(nameOf(subscription.root()), subscription.name(), subscription.options());
    }

    private <T> List<T> listing(String what, Supplier<List<T>> maker) {
        return entities.listing((declared ? "declared " : "") + what, maker);
    }

    private <T extends Destination> Stream<T> all(Class<T> kind) {
        return entities.all().stream().filter(kind::isInstance).map(kind::cast);
    }
}
