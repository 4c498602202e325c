package io.pocketbus.test.setup;

import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.spi.EntityPath;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entity that a test wants. Two declarations are equal if they make the same entity. */
public sealed interface Declaration {
    /** Returns the entity's path. */
    String path();

    /** Tells whether the namespace has the entity. */
    boolean existsIn(ServiceBusAdministrationClient admin);

    /** Creates the entity. */
    void createIn(ServiceBusAdministrationClient admin);

    /** Returns the entities that must exist first, null standing for none. */
    List<@Nullable String> needs();

    /** A queue. */
    record Queue(String path, QueueOptions options) implements Declaration {
        @Override
        public boolean existsIn(ServiceBusAdministrationClient admin) {
            return admin.queueExists(path);
        }

        @Override
        public void createIn(ServiceBusAdministrationClient admin) {
            admin.createQueue(path, options);
        }

        @Override
        public List<@Nullable String> needs() {
            return Arrays.asList(options.forwardTo(), options.forwardDeadLetteredMessagesTo());
        }
    }

    /** A topic. */
    record Topic(String path, TopicOptions options) implements Declaration {
        @Override
        public boolean existsIn(ServiceBusAdministrationClient admin) {
            return admin.topicExists(path);
        }

        @Override
        public void createIn(ServiceBusAdministrationClient admin) {
            admin.createTopic(path, options);
        }

        @Override
        public List<@Nullable String> needs() {
            return List.of();
        }
    }

    /** A subscription with at least one rule. It brings a default topic, if none has been made. */
    record Subscription(String topic, String name, SubscriptionOptions options, List<Rule> rules)
            implements Declaration {
        @Override
        public String path() {
            return new EntityPath(topic, name, null).toString();
        }

        @Override
        public boolean existsIn(ServiceBusAdministrationClient admin) {
            return admin.topicExists(topic) && admin.subscriptionExists(topic, name);
        }

        @Override
        public void createIn(ServiceBusAdministrationClient admin) {
            if (!admin.topicExists(topic)) {
                admin.createTopic(topic);
            }
            Rule first = rules.get(0);
            admin.createSubscription(topic, name, options, first.name(), first.filter(), first.action());
            for (Rule rule : rules.subList(1, rules.size())) {
                if (rule.action() == null) {
                    admin.createRule(topic, name, rule.name(), rule.filter());
                } else {
                    admin.createRule(topic, name, rule.name(), rule.filter(), rule.action());
                }
            }
        }

        @Override
        public List<@Nullable String> needs() {
            return Arrays.asList(topic, options.forwardTo(), options.forwardDeadLetteredMessagesTo());
        }
    }

    /** A subscription's rule. */
    record Rule(String name, RuleFilter filter, @Nullable SqlRuleAction action) {
        /** Returns the rule {@code $Default} with the given filter. */
        public static Rule byDefault(RuleFilter filter) {
            return new Rule(RuleProperties.DEFAULT_RULE_NAME, filter, null);
        }
    }
}
