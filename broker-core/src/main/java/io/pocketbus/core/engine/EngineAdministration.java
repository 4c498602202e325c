package io.pocketbus.core.engine;

import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.EntitySetting;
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
import io.pocketbus.core.entity.Entities;
import io.pocketbus.core.entity.Entity;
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
import org.jspecify.annotations.Nullable;

/** Creates, reads, updates and deletes entities and rules. */
final class EngineAdministration implements Administration {
    private final Context context;
    private final Operations operations;
    private final Entities entities;
    private final SettingRules settings;

    EngineAdministration(Namespace namespace) {
        context = namespace.context();
        operations = namespace.operations();
        entities = namespace.entities();
        settings = new SettingRules(context.tier(), context.dialect(), /* declared= */ false);
    }

    @Override
    public QueueProperties createQueue(String name, QueueOptions options) {
        Names.checkQueueOrTopic(name);
        // Not through call(): a program's first lambda costs more than the rest of its start-up here.
        QueueProperties created;
        operations.enter();
        try {
            created = ((Queue) entities.create(null, name, checked(options, null))).properties();
        } finally {
            operations.exit();
        }
        context.journal().awaitDurable();
        return created;
    }

    @Override
    public QueueProperties getQueue(String name) {
        return operations.call(() -> entities.queue(name).properties());
    }

    @Override
    public QueueRuntimeProperties getQueueRuntimeProperties(String name) {
        return operations.call(() -> entities.queue(name).runtimeProperties());
    }

    @Override
    public QueueProperties updateQueue(String name, QueueOptions options) {
        return operations.callDurably(
                () -> update(entities.queue(name), options).properties());
    }

    @Override
    public void deleteQueue(String name) {
        operations.runDurably(() -> entities.queue(name).delete());
    }

    @Override
    public List<QueueProperties> listQueues() {
        return operations.call(() -> entities.listing("queues", entities.all(Queue.class), Queue::properties));
    }

    @Override
    public TopicProperties createTopic(String name, TopicOptions options) {
        Names.checkQueueOrTopic(name);
        return operations.callDurably(() -> ((Topic) entities.create(null, name, checked(options, null))).properties());
    }

    @Override
    public TopicProperties getTopic(String name) {
        return operations.call(() -> entities.topic(name).properties());
    }

    @Override
    public TopicRuntimeProperties getTopicRuntimeProperties(String name) {
        return operations.call(() -> entities.topic(name).runtimeProperties());
    }

    @Override
    public TopicProperties updateTopic(String name, TopicOptions options) {
        return operations.callDurably(
                () -> update(entities.topic(name), options).properties());
    }

    @Override
    public void deleteTopic(String name) {
        operations.runDurably(() -> entities.topic(name).delete());
    }

    @Override
    public List<TopicProperties> listTopics() {
        return operations.call(() -> entities.listing("topics", entities.all(Topic.class), Topic::properties));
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
        return operations.callDurably(() -> entities.topic(topic)
                .subscribe(name, checked(options, null), rule)
                .properties());
    }

    @Override
    public SubscriptionProperties getSubscription(String topic, String name) {
        return operations.call(() -> entities.subscription(topic, name).properties());
    }

    @Override
    public SubscriptionRuntimeProperties getSubscriptionRuntimeProperties(String topic, String name) {
        return operations.call(() -> entities.subscription(topic, name).runtimeProperties());
    }

    @Override
    public SubscriptionProperties updateSubscription(String topic, String name, SubscriptionOptions options) {
        return operations.callDurably(
                () -> update(entities.subscription(topic, name), options).properties());
    }

    @Override
    public void deleteSubscription(String topic, String name) {
        operations.runDurably(() -> entities.subscription(topic, name).delete());
    }

    @Override
    public List<SubscriptionProperties> listSubscriptions(String topic) {
        return operations.call(() -> {
            Topic parent = entities.topic(topic);
            return entities.listing(
                    "subscriptions of " + parent.path(), parent.subscriptions().stream(), Subscription::properties);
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
            return entities.listing("rules of " + owner.path(), owner.rules().stream(), Rule::properties);
        });
    }

    @Override
    public NamespaceProperties getNamespaceProperties() {
        Instant created = context.createdAt();
        TierLimits tier = context.tier();
        return operations.call(() -> new NamespaceProperties(
                context.name(), null, tier.label(), tier.messagingUnits(), "Messaging", created, created));
    }

    private <E extends Entity> E update(E entity, EntityOptions wanted) {
        entity.update(checked(wanted, entity.options()));
        return entity;
    }

    private <O extends EntityOptions> O checked(O wanted, @Nullable O present) {
        O checked = settings.check(wanted, present);
        if (wanted instanceof ReceivableOptions) {
            checkTarget(EntitySetting.FORWARD_TO, wanted, present);
            checkTarget(EntitySetting.FORWARD_DEAD_LETTERED_MESSAGES_TO, wanted, present);
        }
        return checked;
    }

    /** A destination must exist when it is first named (FWD-2). */
    private void checkTarget(EntitySetting<String> setting, EntityOptions wanted, @Nullable EntityOptions present) {
        String target = setting.valueIn(wanted);
        String before = present == null ? null : setting.valueIn(present);
        if (target != null
                && (before == null || Names.ORDER.compare(target, before) != 0)
                && entities.find(target) == null) {
            throw new IllegalArgumentException(
                    setting.name() + " names '" + Names.shorten(target) + "', which is not a queue"
                            + " or topic of this namespace. Create the destination first; a subscription or dead-letter queue"
                            + " cannot be one.");
        }
    }
}
