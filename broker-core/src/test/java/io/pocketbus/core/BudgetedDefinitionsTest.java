package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.TrueRuleFilter;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Rules, sessions and copies draw on the memory budget, as messages do. */
class BudgetedDefinitionsTest {
    private static final String LONG_TEXT = "x".repeat(900);

    private final VirtualTime time = VirtualTime.startingAt(Instant.parse("2030-01-01T00:00:00Z"));
    private final Pocketbus bus =
            Pocketbus.builder().time(time).memoryBudget(200_000).build();

    @BeforeEach
    void createEntities() {
        bus.admin().createTopic("events");
        bus.admin().createSubscription("events", "audit");
        bus.admin()
                .createQueue(
                        "steps", QueueOptions.builder().requiresSession(true).build());
    }

    @AfterEach
    void close() {
        bus.close();
    }

    @Test
    void aRuleIsChargedAtLeastForItsTextAndGivesItBack() {
        long least = weightOf(new TrueRuleFilter(), null) + 2 * 800;

        assertThat(weightOf(new SqlRuleFilter("a = '" + LONG_TEXT + "'"), null)).isGreaterThan(least);
        assertThat(weightOf(new SqlRuleFilter("a = @p", Map.of("@p", LONG_TEXT)), null))
                .isGreaterThan(least);
        assertThat(weightOf(new TrueRuleFilter(), new SqlRuleAction("SET a = '" + LONG_TEXT + "'")))
                .isGreaterThan(least);
        assertThat(weightOf(CorrelationRuleFilter.builder().subject(LONG_TEXT).build(), null))
                .isGreaterThan(least);
        assertThat(weightOf(
                        CorrelationRuleFilter.builder()
                                .applicationProperty("a", LONG_TEXT)
                                .build(),
                        null))
                .isGreaterThan(least);
    }

    @Test
    void acceptingEmptySessionsEndsInTheQuotaException() {
        var client = bus.client();

        assertThatThrownBy(() ->
                        IntStream.range(0, 1000).forEach(i -> client.getQueueReceiver("steps", session("s" + i))))
                .isInstanceOf(ServiceBusQuotaExceededException.class);
        assertThat(bus.memoryUsed()).isLessThanOrEqualTo(200_000);
    }

    @Test
    void sessionStateIsChargedByItsGrowthAndExpiredMessagesMakeRoomForIt() {
        var session = bus.client().getQueueReceiver("steps", session("s")).session();
        bus.client()
                .getTopicSender("events")
                .sendMessage(ServiceBusMessage.builder()
                        .body(new byte[100_000])
                        .timeToLive(Duration.ofSeconds(1))
                        .build());
        assertThatThrownBy(() -> session.setState(new byte[150_000]))
                .isInstanceOf(ServiceBusQuotaExceededException.class);

        time.advance(Duration.ofSeconds(1));
        session.setState(new byte[150_000]);
        session.setState(new byte[160_000]);

        assertThat(session.getState()).hasSize(160_000);
    }

    @Test
    void aSendWhoseCopiesDoNotFitIsRefused() {
        // Only a copy that an action changes has properties of its own.
        IntStream.range(0, 10)
                .forEach(i -> bus.admin()
                        .createRule("events", "audit", "r" + i, new TrueRuleFilter(), new SqlRuleAction("SET a = 1")));
        var message = ServiceBusMessage.builder().subject("x".repeat(10_000)).build();

        assertThatThrownBy(() -> bus.client().getTopicSender("events").sendMessage(message))
                .isInstanceOf(ServiceBusQuotaExceededException.class);
        assertThat(bus.inspect("events/subscriptions/audit")).isEmpty();
    }

    private long weightOf(RuleFilter filter, SqlRuleAction action) {
        long before = bus.memoryUsed();
        bus.admin().createRule("events", "audit", "weighed", filter, action);
        long weight = bus.memoryUsed() - before;
        bus.admin().deleteRule("events", "audit", "weighed");
        assertThat(bus.memoryUsed()).isEqualTo(before);
        return weight;
    }

    private static ReceiverOptions session(String id) {
        return ReceiverOptions.builder().sessionId(id).build();
    }
}
