package io.pocketbus.spi;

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
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a back end implements to have its entities managed. Calls block, and may come from any thread. They fail as
 * {@link io.pocketbus.admin.ServiceBusAdministrationClient} describes.
 */
public interface Administration {
    /** Creates a queue. */
    QueueProperties createQueue(String name, QueueOptions options);

    /** Returns a queue and its settings. */
    QueueProperties getQueue(String name);

    /** Returns a queue's counts and times. */
    QueueRuntimeProperties getQueueRuntimeProperties(String name);

    /** Replaces all the settings of a queue, which takes its locks away. Sessions, duplicate detection and partitioning cannot be turned on or off. */
    QueueProperties updateQueue(String name, QueueOptions options);

    /** Deletes a queue with everything in it. */
    void deleteQueue(String name);

    /** Returns every queue, ordered by name. */
    List<QueueProperties> listQueues();

    /** Creates a topic. */
    TopicProperties createTopic(String name, TopicOptions options);

    /** Returns a topic and its settings. */
    TopicProperties getTopic(String name);

    /** Returns a topic's counts and times. */
    TopicRuntimeProperties getTopicRuntimeProperties(String name);

    /** Replaces all the settings of a topic. Duplicate detection and partitioning cannot be turned on or off. */
    TopicProperties updateTopic(String name, TopicOptions options);

    /** Deletes a topic with everything in it. */
    void deleteTopic(String name);

    /** Returns every topic, ordered by name. */
    List<TopicProperties> listTopics();

    /** Creates a subscription whose only rule is the given one. If the rule is refused, nothing is created. */
    SubscriptionProperties createSubscription(
            String topic,
            String name,
            SubscriptionOptions options,
            String ruleName,
            RuleFilter filter,
            @Nullable SqlRuleAction action);

    /** Returns a subscription and its settings. */
    SubscriptionProperties getSubscription(String topic, String name);

    /** Returns a subscription's counts and times. */
    SubscriptionRuntimeProperties getSubscriptionRuntimeProperties(String topic, String name);

    /** Replaces all the settings of a subscription, which takes its locks away. Sessions cannot be turned on or off. */
    SubscriptionProperties updateSubscription(String topic, String name, SubscriptionOptions options);

    /** Deletes a subscription with everything in it. */
    void deleteSubscription(String topic, String name);

    /** Returns the subscriptions of a topic, ordered by name. */
    List<SubscriptionProperties> listSubscriptions(String topic);

    /** Adds a rule, which applies to later messages. With an action, it makes a copy of its own. */
    RuleProperties createRule(
            String topic, String subscription, String name, RuleFilter filter, @Nullable SqlRuleAction action);

    /** Returns a rule. */
    RuleProperties getRule(String topic, String subscription, String name);

    /** Replaces a rule's filter and action. */
    RuleProperties updateRule(
            String topic, String subscription, String name, RuleFilter filter, @Nullable SqlRuleAction action);

    /** Deletes a rule. A subscription without rules gets no messages. */
    void deleteRule(String topic, String subscription, String name);

    /** Returns the rules of a subscription, ordered by name. */
    List<RuleProperties> listRules(String topic, String subscription);

    /** Returns the namespace's name and tier. */
    NamespaceProperties getNamespaceProperties();
}
