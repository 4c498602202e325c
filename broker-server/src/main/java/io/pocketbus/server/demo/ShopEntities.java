package io.pocketbus.server.demo;

import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import java.time.Duration;
import java.util.List;

/** The shop's queues, topics and rules. Some of their settings lose messages, on purpose. */
final class ShopEntities {
    private final ServiceBusAdministrationClient admin;

    ShopEntities(ServiceBusAdministrationClient admin) {
        this.admin = admin;
    }

    void create() {
        admin.createQueueIfAbsent(
                "payments",
                QueueOptions.builder()
                        .requiresDuplicateDetection(true)
                        .maxDeliveryCount(3)
                        .build());
        admin.createQueueIfAbsent(
                "shipments", QueueOptions.builder().requiresSession(true).build());
        admin.createQueueIfAbsent("reminders", QueueOptions.builder().build());
        admin.createQueueIfAbsent(
                "price-updates",
                QueueOptions.builder()
                        .defaultMessageTimeToLive(Duration.ofSeconds(6))
                        .build());
        admin.createQueueIfAbsent("needs-attention", QueueOptions.builder().build());

        admin.createTopicIfAbsent("orders", TopicOptions.builder().build());
        subscribe(
                "orders",
                "billing",
                SubscriptionOptions.builder().forwardTo("payments"),
                "payable",
                new SqlRuleFilter("total > 0"));
        subscribe("orders", "customs", SubscriptionOptions.builder(), "abroad", new SqlRuleFilter("region <> 'eu'"));
        subscribe(
                "orders",
                "fraud-review",
                SubscriptionOptions.builder().forwardDeadLetteredMessagesTo("needs-attention"),
                "large-and-new",
                new SqlRuleFilter("total > 300 AND newCustomer = TRUE"));

        admin.createTopicIfAbsent("notifications", TopicOptions.builder().build());
        for (String channel : List.of("email", "sms")) {
            RuleFilter filter = CorrelationRuleFilter.builder()
                    .applicationProperty("channel", channel)
                    .build();
            subscribe("notifications", channel, SubscriptionOptions.builder(), "by-channel", filter);
        }
    }

    private void subscribe(
            String topic, String name, SubscriptionOptions.Builder options, String rule, RuleFilter filter) {
        if (!admin.subscriptionExists(topic, name)) {
            admin.createSubscription(topic, name, options.build());
            admin.createRule(topic, name, rule, filter);
            admin.deleteRule(topic, name, RuleProperties.DEFAULT_RULE_NAME);
        }
    }
}
