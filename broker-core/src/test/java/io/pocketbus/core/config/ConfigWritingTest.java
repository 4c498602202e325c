package io.pocketbus.core.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.pocketbus.AmqpUnsigned;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ConfigWritingTest extends ConfigFixture {
    @ParameterizedTest
    @EnumSource(Tier.class)
    void aDefaultQueueRoundTripsOnEveryTier(Tier tier) {
        Pocketbus bus = open(Pocketbus.builder().tier(tier));
        bus.admin().createQueue("plain");

        assertThat(reload(bus, tier).admin().listQueues()).isEqualTo(bus.admin().listQueues());
    }

    @ParameterizedTest
    @EnumSource(names = {"STANDARD", "PREMIUM"})
    void everySettingRoundTrips(Tier tier) {
        Pocketbus bus = open(Pocketbus.builder().name("shop").tier(tier));
        ServiceBusAdministrationClient admin = bus.admin();
        admin.createQueue(
                "z/sessions",
                QueueOptions.builder()
                        .requiresSession(true)
                        .lockDuration(Duration.ofMillis(1500))
                        .maxDeliveryCount(2)
                        .defaultMessageTimeToLive(Duration.ofHours(49))
                        .deadLetteringOnMessageExpiration(true)
                        .autoDeleteOnIdle(Duration.ofDays(1))
                        .requiresDuplicateDetection(true)
                        .duplicateDetectionHistoryTimeWindow(Duration.ofMinutes(2))
                        .maxMessageSizeInKilobytes(tier == Tier.PREMIUM ? 2048 : null)
                        .enableBatchedOperations(false)
                        .userMetadata("\"café\"\n")
                        .status(EntityStatus.SEND_DISABLED)
                        .build());
        admin.createQueue(
                "a",
                QueueOptions.builder()
                        .forwardTo("z/sessions")
                        .forwardDeadLetteredMessagesTo("z/sessions")
                        .build());
        admin.createTopic(
                "t",
                TopicOptions.builder()
                        .maxSizeInMegabytes(2048)
                        .enablePartitioning(tier == Tier.STANDARD)
                        .enableExpress(tier == Tier.STANDARD)
                        .supportOrdering(true)
                        .filteringMessagesBeforePublishing(true)
                        .build());
        admin.createSubscription(
                "t",
                "s",
                SubscriptionOptions.builder()
                        .deadLetteringOnFilterEvaluationExceptions(true)
                        .build());

        Pocketbus copy = reload(bus, tier);

        assertThat(copy.admin().listQueues()).isEqualTo(admin.listQueues());
        assertThat(copy.admin().listTopics()).isEqualTo(admin.listTopics());
        assertThat(copy.admin().listSubscriptions("t")).isEqualTo(admin.listSubscriptions("t"));
        assertThat(copy.configJson()).isEqualTo(bus.configJson());
    }

    @Test
    void rulesRoundTripWithTheTypesOfTheirValues() {
        Pocketbus bus = withSubscription();
        bus.admin()
                .createRule(
                        "t",
                        "s",
                        "sql",
                        new SqlRuleFilter(
                                "a = @a AND b = @b AND c = @c AND d < @d",
                                Map.of("@a", 1, "@b", 1L, "@c", 1.0, "@d", Instant.parse("2030-01-01T00:00:00Z"))),
                        new SqlRuleAction("SET e = @e", Map.of("@e", Duration.ofSeconds(90))));
        bus.admin()
                .createRule(
                        "t",
                        "s",
                        "correlation",
                        CorrelationRuleFilter.builder()
                                .contentType("1")
                                .correlationId("2")
                                .subject("3")
                                .messageId("4")
                                .replyTo("5")
                                .replyToSessionId("6")
                                .sessionId("7")
                                .to("8")
                                .applicationProperty("paid", true)
                                .applicationProperty("Name", "true")
                                .build());

        assertThat(reload(bus, Tier.STANDARD).admin().listRules("t", "s"))
                .hasSize(3)
                .allSatisfy(rule -> {
                    RuleProperties original = bus.admin().getRule("t", "s", rule.name());
                    assertThat(rule.filter()).isEqualTo(original.filter());
                    assertThat(rule.action()).isEqualTo(original.action());
                });
    }

    @Test
    void aSubscriptionWithoutRulesStillGetsNothing() {
        Pocketbus bus = withSubscription();
        bus.admin().deleteRule("t", "s", "$Default");
        Pocketbus copy = reload(bus, Tier.STANDARD);

        copy.client().getTopicSender("t").sendMessage(ServiceBusMessage.of("x"));

        assertThat(copy.admin().getSubscriptionRuntimeProperties("t", "s").activeMessageCount())
                .isZero();
    }

    @Test
    void settingsThatTheEmulatorWouldDefaultDifferentlyAreAlwaysWritten() {
        Pocketbus bus = open(Pocketbus.builder());
        bus.admin().createQueue("plain");

        assertThat(bus.configJson())
                .contains(
                        "\"MaxDeliveryCount\": 10",
                        "\"DefaultMessageTimeToLive\": \"P10675199DT2H48M5.4775807S\"",
                        "\"DuplicateDetectionHistoryTimeWindow\": \"PT10M\"");
    }

    @Test
    void aFileWrittenByTheFirstReleaseOpensWhole() throws IOException {
        String resource = "config/written-by-0.1.0.json";
        Pocketbus bus = open(Pocketbus.builder().configResource(resource));

        ObjectMapper json = new ObjectMapper();
        assertThat(json.readTree(bus.configJson()))
                .isEqualTo(json.readTree(getClass().getResource("/" + resource)));
    }

    @Test
    void aTimeWithoutAZoneRoundTrips() {
        Pocketbus bus = withSubscription();
        var filter = new SqlRuleFilter("due < @due", Map.of("@due", LocalDateTime.parse("2030-01-01T00:00")));
        bus.admin().createRule("t", "s", "r", filter);

        assertThat(reload(bus, Tier.STANDARD).admin().getRule("t", "s", "r").filter())
                .isEqualTo(filter);
    }

    @Test
    void aNumberInTheFileMatchesTheUnsignedOneThatJavaScriptSends() throws IOException {
        Pocketbus bus =
                open(Pocketbus.builder().config(file(rule("\"CorrelationFilter\": {\"Properties\": {\"v\": 2}}"))));

        bus.client()
                .getTopicSender("t")
                .sendMessage(ServiceBusMessage.builder()
                        .applicationProperty("v", new AmqpUnsigned(32, 2))
                        .build());

        assertThat(bus.admin().getSubscriptionRuntimeProperties("t", "s").activeMessageCount())
                .isOne();
    }

    private Pocketbus withSubscription() {
        Pocketbus bus = open(Pocketbus.builder());
        bus.admin().createTopic("t");
        bus.admin().createSubscription("t", "s");
        return bus;
    }

    private Pocketbus reload(Pocketbus bus, Tier tier) {
        Path file = folder.resolve("Written.json");
        bus.writeConfig(file);
        return open(Pocketbus.builder().tier(tier).config(file));
    }
}
