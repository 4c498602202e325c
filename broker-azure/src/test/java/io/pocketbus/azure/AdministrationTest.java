package io.pocketbus.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.admin.AuthorizationRule;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What the SDK's administration client would lose by itself. */
class AdministrationTest extends LoopbackFixture {
    private static final Map<String, Object> VALUES = Map.of(
            "@text",
            "<&5>",
            "@flag",
            true,
            "@int",
            5,
            "@long",
            5L,
            "@double",
            0.5,
            "@time",
            Instant.parse("2030-01-02T03:04:05Z"),
            "@span",
            Duration.ofMinutes(-90));

    private final ServiceBusAdministrationClient admin =
            ServiceBusAdministrationClient.fromConnectionString(endpoint.connectionString());

    @AfterEach
    void closeAdmin() {
        admin.close();
    }

    @Test
    void ruleValuesKeepTheirTypes() {
        var correlation = CorrelationRuleFilter.builder();
        VALUES.forEach(correlation::applicationProperty);
        var sql = new SqlRuleFilter("x IN (" + String.join(", ", VALUES.keySet()) + ")", VALUES);
        var action = new SqlRuleAction("SET size = @int", Map.of("@int", 6L));
        admin.createTopic("events");

        admin.createSubscription("events", "audit", SubscriptionOptions.defaults(), "first", correlation.build());
        admin.createRule("events", "audit", "second", sql, action);

        var stored = bus.admin().listRules("events", "audit");
        assertThat(stored).extracting(rule -> rule.filter()).containsExactly(correlation.build(), sql);
        assertThat(stored.get(1).action()).isEqualTo(action);
        assertThat(admin.listRules("events", "audit"))
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("createdAt")
                .isEqualTo(stored);
    }

    @Test
    void aCountBoundIsRefusedRatherThanIgnored() {
        QueueOptions bounded = QueueOptions.builder().maxMessageCount(5).build();

        assertThatThrownBy(() -> admin.createQueue("jobs", bounded)).hasMessageContaining("no maxMessageCount");
        assertThatThrownBy(() -> admin.updateQueue("orders", bounded)).hasMessageContaining("no maxMessageCount");
        assertThat(bus.admin().queueExists("jobs")).isFalse();
    }

    @Test
    void settingsThatTheSdkHasNoFieldForAreKept() {
        var keys = new AuthorizationRule(
                "send", "A".repeat(43) + "=", "B".repeat(43) + "=", Set.of(AuthorizationRule.Right.SEND));
        QueueOptions queue = QueueOptions.builder()
                .enableExpress(true)
                .authorizationRules(List.of(keys))
                .build();
        TopicOptions topic = TopicOptions.builder()
                .enableExpress(true)
                .filteringMessagesBeforePublishing(true)
                .build();

        assertThat(admin.createQueue("fast", queue).options()).isEqualTo(queue);
        assertThat(admin.createTopic("events", topic).options()).isEqualTo(topic);
        assertThat(bus.admin().getQueue("fast").options()).isEqualTo(queue);
        assertThat(bus.admin().getTopic("events").options()).isEqualTo(topic);
    }

    @Test
    void updatingASubscriptionSetsItsTimeToLive() {
        admin.createTopic("events");
        admin.createSubscription("events", "audit");
        Duration day = Duration.ofDays(1);

        admin.updateSubscription(
                "events",
                "audit",
                SubscriptionOptions.builder().defaultMessageTimeToLive(day).build());

        assertThat(bus.admin().getSubscription("events", "audit").options().defaultMessageTimeToLive())
                .isEqualTo(day);
    }

    @Test
    void aListHasEveryPage() {
        for (int i = 0; i < 220; i++) {
            bus.admin().createQueue("queue-" + i);
        }

        assertThat(admin.listQueues()).isEqualTo(bus.admin().listQueues()).hasSize(221);
    }

    @Test
    void deletingATopicLeavesAQueueOfThatName() {
        assertThatThrownBy(() -> admin.deleteTopic("orders")).isInstanceOf(MessagingEntityNotFoundException.class);
        assertThat(bus.admin().queueExists("orders")).isTrue();
    }
}
