package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TrueRuleFilter;
import io.pocketbus.behaviour.Proves;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rules that depend on how the namespace was built, which the behaviour suite cannot ask of every back end. */
class NamespaceSettingsTest {
    @Test
    void theDefaultsAreStandardAndDocumented() {
        try (var bus = Pocketbus.create()) {
            assertThat(bus.tier()).isEqualTo(Tier.STANDARD);
            assertThat(bus.dialect()).isEqualTo(Dialect.DOCUMENTED);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4})
    @Proves("PAR-1")
    void premiumPartitionsEveryEntityOfTheNamespaceAlike(int partitions) {
        try (var bus = Pocketbus.builder()
                .tier(Tier.PREMIUM)
                .premiumPartitions(partitions)
                .build()) {
            bus.admin().createQueue("orders");

            bus.client().getQueueSender("orders").sendMessages(Collections.nCopies(20, ServiceBusMessage.of("a")));

            var received = bus.client().getQueueReceiver("orders").receiveMessages(20, Duration.ZERO);
            assertThat(received.stream().map(m -> m.sequenceNumber() >>> 48).distinct())
                    .hasSize(partitions);
        }
    }

    @Test
    @Proves("PAR-1")
    void premiumCannotPartitionASingleEntity() {
        try (var bus = Pocketbus.builder().tier(Tier.PREMIUM).build()) {
            var partitioned = QueueOptions.builder().enablePartitioning(true).build();

            assertThatIllegalArgumentException()
                    .isThrownBy(() -> bus.admin().createQueue("orders", partitioned))
                    .withMessageContaining("Standard");
        }
    }

    @Test
    @Proves("TIER-6")
    void eachMessagingUnitAllowsAThousandEntities() {
        try (var bus = Pocketbus.builder().tier(Tier.PREMIUM).messagingUnits(2).build()) {
            IntStream.range(0, 2_000).forEach(i -> bus.admin().createQueue("q" + i));

            assertThrows(
                    ServiceBusQuotaExceededException.class, () -> bus.admin().createQueue("more"));
        }
    }

    @Test
    @Proves("SCH-1")
    void onRealTimeABlockedReceiverWakesForAScheduledMessage() {
        try (var bus = Pocketbus.create()) {
            bus.admin().createQueue("orders");
            var receiver = bus.client().getQueueReceiver("orders");
            bus.client()
                    .getQueueSender("orders")
                    .scheduleMessages(
                            List.of(ServiceBusMessage.of("a")), Instant.now().plusMillis(100));

            assertThat(receiver.receiveMessages(1, Duration.ofDays(1))).hasSize(1);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BASIC", "PREMIUM"})
    void onlyStandardHasExpressEntities(Tier other) {
        var express = QueueOptions.builder().enableExpress(true).build();
        try (var standard = Pocketbus.create();
                var bus = Pocketbus.builder().tier(other).build()) {
            assertThat(standard.admin().createQueue("orders", express).options().enableExpress())
                    .isTrue();
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> bus.admin().createQueue("orders", express))
                    .withMessageContaining("does not have express entities; Standard does");
        }
    }

    @Test
    @Proves("PAR-6")
    void aBatchNeedsOneKeyInAPartitionedPremiumNamespace() {
        try (var bus =
                Pocketbus.builder().tier(Tier.PREMIUM).premiumPartitions(2).build()) {
            bus.admin().createQueue("orders");
            var sender = bus.client().getQueueSender("orders");
            var a = ServiceBusMessage.builder().partitionKey("a").build();
            var b = ServiceBusMessage.builder().partitionKey("b").build();

            sender.sendMessages(List.of(a, a));
            var refusal = assertThrows(ServiceBusException.class, () -> sender.sendMessages(List.of(a, b)));

            assertThat(refusal.condition()).isEqualTo("amqp:not-allowed");
            assertThat(bus.inspect("orders")).hasSize(2);
        }
    }

    @Test
    void aCopyIsForwardedEvenIfAnActionHasSetASessionIdOverTheSenders() {
        try (var bus = Pocketbus.create()) {
            var admin = bus.admin();
            admin.createQueue(
                    "steps", QueueOptions.builder().requiresSession(true).build());
            admin.createTopic("events");
            admin.createSubscription(
                    "events",
                    "all",
                    SubscriptionOptions.builder().forwardTo("steps").build());
            admin.updateRule(
                    "events", "all", "$Default", new TrueRuleFilter(), new SqlRuleAction("SET sys.SessionId = 'b'"));

            bus.client()
                    .getTopicSender("events")
                    .sendMessage(ServiceBusMessage.builder().sessionId("a").build());

            assertThat(bus.client().listQueueSessions("steps")).containsExactly("a");
        }
    }
}
