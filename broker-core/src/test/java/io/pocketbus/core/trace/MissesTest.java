package io.pocketbus.core.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.core.MessageTrace;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Filtered-out events are made when they are read, which must not show. */
@Timeout(30)
class MissesTest extends TracedNamespace {
    @Test
    void theyTellOfTheSubscriptionsAndRulesAsTheyWereAtTheSend() {
        bus.admin().createTopic("t");
        subscribe("b", "x = 1");
        subscribe("c", "x = 2");
        subscribe("d", "x = 3");
        send("t", message().applicationProperty("x", 2));
        List<BrokerEvent> before = bus.explain("m").events();

        time.advance(Duration.ofHours(1));
        subscribe("a", "x = 2");
        bus.admin().deleteRule("t", "b", "r");
        bus.admin().deleteSubscription("t", "d");
        send("t", message().messageId("later").applicationProperty("x", 2));

        assertThat(bus.explain("m").events()).isEqualTo(before);
        assertThat(misses(bus.explain("m")))
                .containsExactly(
                        "t/Subscriptions/b: rule 'r' did not match: x = 1 is false: x is 2",
                        "t/Subscriptions/d: rule 'r' did not match: x = 3 is false: x is 2");
        assertThat(misses(bus.explain("later"))).containsExactly("t/Subscriptions/b: the subscription has no rules");
    }

    @Test
    void aSubscriptionWithoutRulesIsNoLongerMissedOnceItIsDeleted() {
        bus.admin().createTopic("t");
        subscribe("a", "x = 1");
        bus.admin().deleteRule("t", "a", "r");
        send("t", message().messageId("earlier"));
        bus.admin().deleteSubscription("t", "a");
        send("t", message());

        assertThat(misses(bus.explain("earlier"))).hasSize(1);
        assertThat(misses(bus.explain("m"))).isEmpty();
    }

    @Test
    void aListenerGetsWhatTheTraceTellsInTheSameOrder() {
        List<BrokerEvent> heard = new CopyOnWriteArrayList<>();
        bus.addListener(heard::add);
        topicThatMatchesNothing(3);
        send("t", message());
        bus.admin().deleteTopic("t");

        await().until(() -> heard.size() >= 5);
        assertThat(heard).isEqualTo(bus.history().events());
        assertThat(heard)
                .extracting(BrokerEvent::kind)
                .containsExactly(Kind.ACCEPTED, Kind.FILTERED_OUT, Kind.FILTERED_OUT, Kind.FILTERED_OUT, Kind.UNROUTED);
    }

    @Test
    void theHistoryStaysWithinTheBoundAndCountsEachEventThatItLeavesOut() {
        rebuild(b -> b.memoryBudget(800_000));
        topicThatMatchesNothing(50);
        for (int i = 0; i < 1000; i++) {
            send("t", message().messageId("m" + i));
        }

        MessageTrace history = bus.history();
        assertThat(history.events().size() + history.forgottenEvents()).isEqualTo(1000 * 52);
        assertThat(history.events()).hasSizeBetween(300, 600).last().matches(last -> last.kind() == Kind.UNROUTED);
        assertThat(history.events())
                .noneMatch(event -> event.message().messageId().equals("m950"));
        assertThat(misses(bus.explain("m950"))).hasSize(50);
    }

    @Test
    void deletedRulesCountAgainstTheBoundForAsLongAsTheyAreKept() {
        rebuild(b -> b.memoryBudget(800_000));
        topicThatMatchesNothing(1);
        long empty = bus.memoryUsed();
        for (int i = 0; i < 10; i++) {
            bus.admin().createRule("t", "s0", "long", new SqlRuleFilter("x = '" + "x".repeat(900) + "'"));
            send("t", message().messageId("m" + i));
            bus.admin().deleteRule("t", "s0", "long");
        }

        assertThat(bus.memoryUsed() - empty).isBetween(50_000L, 100_000L);
        assertThat(bus.explain("m0").events()).isEmpty();
        assertThat(misses(bus.explain("m9"))).singleElement().asString().contains("rule 'long'");
        bus.reset();
        assertThat(bus.memoryUsed()).isEqualTo(empty);
    }

    @Test
    void rulesThatNoMessageMetPushNothingOut() {
        rebuild(b -> b.memoryBudget(800_000));
        topicThatMatchesNothing(1);
        send("t", message());
        for (int i = 0; i < 1000; i++) {
            bus.admin().createRule("t", "s0", "brief", new SqlRuleFilter("x = 2"));
            bus.admin().deleteRule("t", "s0", "brief");
        }

        assertThat(bus.history().isComplete()).isTrue();
    }

    private void topicThatMatchesNothing(int subscriptions) {
        bus.admin().createTopic("t");
        for (int i = 0; i < subscriptions; i++) {
            subscribe("s" + i, "x = 1");
        }
    }

    private void subscribe(String name, String filter) {
        bus.admin().createSubscription("t", name);
        bus.admin().deleteRule("t", name, "$Default");
        bus.admin().createRule("t", name, "r", new SqlRuleFilter(filter));
    }

    private static List<String> misses(MessageTrace trace) {
        return trace.events().stream()
                .filter(event -> event.kind() == Kind.FILTERED_OUT)
                .map(event -> event.entityPath() + ": " + event.detail())
                .toList();
    }
}
