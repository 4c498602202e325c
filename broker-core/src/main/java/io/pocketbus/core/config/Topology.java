package io.pocketbus.core.config;

import io.pocketbus.admin.QueueProperties;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.admin.TrueRuleFilter;
import io.pocketbus.spi.Administration;
import io.pocketbus.spi.Listings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The entities of a namespace, without their messages. */
record Topology(@Nullable String namespaceName, List<QueueProperties> queues, List<Topic> topics) {
    record Topic(String name, TopicOptions options, List<Subscription> subscriptions) {}

    /** Its rules are all that it has: {@code $Default} is there only if it is listed. */
    record Subscription(String name, SubscriptionOptions options, List<Rule> rules) {}

    record Rule(String name, RuleFilter filter, @Nullable SqlRuleAction action) {
        static final Rule DEFAULT = new Rule(RuleProperties.DEFAULT_RULE_NAME, new TrueRuleFilter(), null);
    }

    static Topology of(Administration namespace) {
        List<Topic> topics = new ArrayList<>();
        Listings.readEach(
                namespace.listTopics(),
                topic -> topics.add(new Topic(topic.name(), topic.options(), subscriptions(namespace, topic.name()))));
        topics.removeIf(topic -> isMadeByJms(topic.name()));
        List<QueueProperties> queues = namespace.listQueues().stream()
                .filter(queue -> !isMadeByJms(queue.name()))
                .toList();
        return new Topology(namespace.getNamespaceProperties().name(), queues, topics);
    }

    /** Only what JMS clients create for themselves has a {@code $} in its name, and no file can declare that. */
    private static boolean isMadeByJms(String name) {
        return name.contains("$");
    }

    private static List<Subscription> subscriptions(Administration namespace, String topic) {
        List<Subscription> found = new ArrayList<>();
        Listings.readEach(
                namespace.listSubscriptions(topic),
                each -> found.add(new Subscription(each.name(), each.options(), rules(namespace, topic, each.name()))));
        found.removeIf(each -> isMadeByJms(each.name()));
        return found;
    }

    static List<Rule> rules(Administration namespace, String topic, String subscription) {
        return namespace.listRules(topic, subscription).stream()
                .map(rule -> new Rule(rule.name(), rule.filter(), rule.action()))
                .toList();
    }
}
