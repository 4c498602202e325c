package io.pocketbus.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(10)
class EntityOptionsTest {
    private final QueueOptions.Builder queue = QueueOptions.builder();

    @Test
    void defaultsAreAzures() {
        QueueOptions options = QueueOptions.defaults();

        assertThat(options.lockDuration()).hasMinutes(1);
        assertThat(options.maxDeliveryCount()).isEqualTo(10);
        assertThat(options.defaultMessageTimeToLive()).isEqualTo(Duration.parse("P10675199DT2H48M5.4775807S"));
        assertThat(options.autoDeleteOnIdle()).isEqualTo(EntityOptions.UNLIMITED);
        assertThat(options.duplicateDetectionHistoryTimeWindow()).hasMinutes(10);
        assertThat(options.maxSizeInMegabytes()).isEqualTo(1024);
        assertThat(options.status()).isEqualTo(EntityStatus.ACTIVE);
        assertThat(SubscriptionOptions.defaults().deadLetteringOnFilterEvaluationExceptions())
                .isNull();
    }

    @Test
    void builtOptionsDoNotFollowTheirBuilder() {
        QueueOptions first = queue.maxDeliveryCount(3).build();
        queue.maxDeliveryCount(4);
        first.toBuilder().maxDeliveryCount(5);

        assertThat(first.maxDeliveryCount()).isEqualTo(3);
        assertThat(QueueOptions.defaults().maxDeliveryCount()).isEqualTo(10);
    }

    @Test
    void optionsAreValues() {
        QueueOptions options =
                queue.requiresSession(true).userMetadata("team a").build();

        assertThat(options.toBuilder().build()).isEqualTo(options).hasSameHashCodeAs(options);
        assertThat(options.toBuilder().userMetadata(null).build()).isNotEqualTo(options);
        assertThat((Object) TopicOptions.defaults()).isNotEqualTo(QueueOptions.defaults());
        assertThat(options).hasToString("QueueOptions{userMetadata=team a, requiresSession=true}");
    }

    @Test
    void theEndsOfEachRangeAreAccepted() {
        QueueOptions options = queue.lockDuration(Duration.ofNanos(1))
                .lockDuration(Duration.ofMinutes(5))
                .maxDeliveryCount(1)
                .defaultMessageTimeToLive(Duration.ofSeconds(1))
                .autoDeleteOnIdle(Duration.ofMinutes(5))
                .duplicateDetectionHistoryTimeWindow(Duration.ofSeconds(20))
                .duplicateDetectionHistoryTimeWindow(Duration.ofDays(7))
                .userMetadata("x".repeat(1024))
                .build();

        assertThat(options.lockDuration()).hasMinutes(5);
        assertThat(options.duplicateDetectionHistoryTimeWindow()).hasDays(7);
    }

    @Test
    void aValueOutOfRangeIsRefusedByNameAndChangesNothing() {
        refuses("lockDuration", () -> queue.lockDuration(Duration.ZERO));
        refuses("lockDuration", () -> queue.lockDuration(Duration.ofMinutes(5).plusNanos(1)));
        refuses("maxDeliveryCount", () -> queue.maxDeliveryCount(0));
        refuses("defaultMessageTimeToLive", () -> queue.defaultMessageTimeToLive(Duration.ofMillis(999)));
        refuses("autoDeleteOnIdle", () -> queue.autoDeleteOnIdle(Duration.ofSeconds(299)));
        refuses(
                "duplicateDetectionHistoryTimeWindow",
                () -> queue.duplicateDetectionHistoryTimeWindow(Duration.ofSeconds(19)));
        refuses(
                "duplicateDetectionHistoryTimeWindow",
                () -> queue.duplicateDetectionHistoryTimeWindow(
                        Duration.ofDays(7).plusNanos(1)));
        refuses(
                "duplicateDetectionHistoryTimeWindow",
                () -> queue.emulatorDuplicateDetectionHistoryTimeWindow(Duration.ofSeconds(4)));
        refuses("userMetadata", () -> queue.userMetadata("x".repeat(1025)));
        refuses("maxSizeInMegabytes", () -> queue.maxSizeInMegabytes(0));
        refuses("maxMessageSizeInKilobytes", () -> queue.maxMessageSizeInKilobytes(0));
        refuses("forwardTo", () -> queue.forwardTo("sb://shop.servicebus.windows.net/"));
        refuses("forwardTo", () -> queue.forwardTo("sb://shop.servicebus.windows.net"));

        assertThat(queue.build()).isEqualTo(QueueOptions.defaults());
    }

    @Test
    void aStatusOfAnotherKindOfEntityIsRefused() {
        refuses(
                "A topic",
                () -> TopicOptions.builder()
                        .status(EntityStatus.RECEIVE_DISABLED)
                        .build());
        refuses(
                "A subscription",
                () -> SubscriptionOptions.builder()
                        .status(EntityStatus.SEND_DISABLED)
                        .build());
    }

    @Test
    void theEmulatorsShortWindowSurvivesACopy() {
        QueueOptions options = queue.emulatorDuplicateDetectionHistoryTimeWindow(Duration.ofSeconds(5))
                .build();

        assertThat(options.toBuilder().build().duplicateDetectionHistoryTimeWindow())
                .hasSeconds(5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"P10675199DT2H48M5.477S", "P10675199DT2H48M5S", "PT9223372036854775807S"})
    void everySpellingOfNeverIsUnlimited(Duration never) {
        assertThat(queue.defaultMessageTimeToLive(never).autoDeleteOnIdle(never).build())
                .isEqualTo(QueueOptions.defaults());
    }

    @ParameterizedTest
    @CsvSource({
        "eu/orders, eu/orders",
        "sb://shop.servicebus.windows.net/eu/orders, eu/orders",
        "https://localhost:5300/orders/, orders",
        "'',"
    })
    void aForwardTargetIsKeptAsAName(String given, String name) {
        QueueOptions options =
                queue.forwardTo(given).forwardDeadLetteredMessagesTo(given).build();

        assertThat(options.forwardTo()).isEqualTo(name);
        assertThat(options.forwardDeadLetteredMessagesTo()).isEqualTo(name);
    }

    @Test
    void printedOptionsShowNoKeys() {
        var policy =
                new AuthorizationRule("sender", "first-secret", "second-secret", Set.of(AuthorizationRule.Right.SEND));

        assertThat(queue.authorizationRules(List.of(policy)).build().toString())
                .contains("sender")
                .doesNotContain("secret");
    }

    private static void refuses(String start, Runnable call) {
        assertThatIllegalArgumentException().isThrownBy(call::run).withMessageStartingWith(start);
    }
}
