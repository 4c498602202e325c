package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.FalseRuleFilter;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.TrueRuleFilter;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** How many copies rules make, what actions do to them, and what a failing rule leaves behind. */
class RuleCopyTest extends FeatureBehaviour {
    private static final SqlRuleFilter FAILS = new SqlRuleFilter("1 / zero = 1");

    @Test
    @Proves("RUL-8")
    void fiveMatchingRulesOfWhichTwoHaveActionsGiveThreeCopies() {
        Entity audit = subscription(topic("events"), "audit");
        var paid = CorrelationRuleFilter.builder().subject("paid").build();
        addRule(audit, "sql", new SqlRuleFilter("sys.Label = 'paid'"), null);
        addRule(audit, "correlation", paid, null);
        addRule(audit, "first", new TrueRuleFilter(), "SET n = 1");
        addRule(audit, "second", paid, "SET n = 2");
        addRule(audit, "unmatched", new FalseRuleFilter(), "SET n = 3");

        audit.send(message("a").subject("paid"));

        var copies = expectAll(audit.receiver(), "a", "a", "a");
        assertThat(copies)
                .extracting(ServiceBusReceivedMessage::applicationProperties)
                .containsExactlyInAnyOrder(
                        Map.of(), Map.of("RuleName", "first", "n", 1L), Map.of("RuleName", "second", "n", 2L));
        assertThat(copies).extracting(ServiceBusReceivedMessage::sequenceNumber).doesNotHaveDuplicates();
        expectCounts(audit, 3, 0);
    }

    @Test
    @Proves("RUL-9")
    void anActionChangesOnlyItsOwnCopy() {
        String topic = topic("events");
        Entity changed = filtered(topic, "a-changed", new FalseRuleFilter());
        Entity plain = filtered(topic, "b-plain", new SqlRuleFilter("secret = 'x'"));
        addRule(changed, "clean", new TrueRuleFilter(), "REMOVE secret; SET sys.Label = 'clean'");

        plain.send(message("a").subject("raw").applicationProperty("secret", "x"));

        var copy = expect(changed.receiver(), "a");
        assertThat(copy.applicationProperties()).containsOnly(entry("RuleName", "clean"));
        assertThat(copy.subject()).isEqualTo("clean");
        var original = expect(plain.receiver(), "a");
        assertThat(original.applicationProperties()).containsOnly(entry("secret", "x"));
        assertThat(original.subject()).isEqualTo("raw");
    }

    @Test
    @Proves({"RUL-9", "ACT-8", "SES-2"})
    void anActionCanGiveItsCopyASession() {
        Entity audit = withSessions(Kind.SUBSCRIPTION);
        admin().deleteRule(audit.name(), "audit", "$Default");
        addRule(audit, "group", new TrueRuleFilter(), "SET sys.SessionId = customer");

        audit.send(message("a").applicationProperty("customer", "c7"));

        expect(audit.sessionReceiver("c7"), "a");
    }

    @Test
    @Proves({"RUL-9", "ACT-8", "TTL-3"})
    void anActionCanShortenItsCopysLifeButNotPassTheCeiling() {
        Entity audit = subscription(topic("events"), "audit", o -> o.defaultMessageTimeToLive(Duration.ofHours(2)));
        admin().deleteRule(audit.name(), "audit", "$Default");
        addRule(audit, "shorter", new TrueRuleFilter(), "SET sys.TimeToLive = '01:00:00'");
        addRule(audit, "longer", new TrueRuleFilter(), "SET sys.TimeToLive = '03:00:00'");

        audit.send("a");

        assertThat(receive(audit.receiver(), 2))
                .extracting(copy -> Duration.between(copy.enqueuedTime(), copy.expiresAt()))
                .containsExactlyInAnyOrder(Duration.ofHours(1), Duration.ofHours(2));
    }

    @Test
    @Proves({"RUL-10", "SQL-28"})
    void aFailingFilterDeadLettersOrDropsAndTouchesNoOtherSubscription() {
        String topic = topic("events");
        Entity keeps = withoutRules(topic, "keeps", true);
        Entity drops = withoutRules(topic, "drops", false);
        Entity other = subscription(topic, "other");
        addRule(keeps, "fails", FAILS, null);
        addRule(drops, "fails", FAILS, null);

        other.send(message("a").applicationProperty("zero", 0));

        expectCounts(other, 1, 0);
        expectCounts(drops, 0, 0);
        expectCounts(keeps, 0, 1);
        var dead = expect(keeps.deadLetterReceiver(), "a");
        assertThat(dead.deadLetterReason()).isEqualTo("FilterException");
        assertThat(dead.deadLetterSource()).isEqualTo("FilteringEngine");
    }

    @Test
    @Proves({"RUL-10", "SQL-28"})
    void otherRulesOfTheSubscriptionStillDeliver() {
        Entity audit = withoutRules(topic("events"), "audit", true);
        addRule(audit, "fails", FAILS, null);
        addRule(audit, "works", new TrueRuleFilter(), null);

        audit.send(message("a").applicationProperty("zero", 0));

        expectCounts(audit, 1, 1);
    }

    @Test
    @Proves({"RUL-10", "ACT-10"})
    void aFailingActionDeadLettersItsCopyAsFarAsItGot() {
        Entity audit = withoutRules(topic("events"), "audit", true);
        addRule(audit, "fails", new TrueRuleFilter(), "SET early = 1; SET late = 1 / zero");

        audit.send(message("a").applicationProperty("zero", 0));

        var dead = expect(audit.deadLetterReceiver(), "a");
        assertThat(dead.deadLetterReason()).isEqualTo("RuleActionException");
        assertThat(dead.applicationProperties())
                .contains(entry("RuleName", "fails"), entry("early", 1L))
                .doesNotContainKey("late");
        expectCounts(audit, 0, 1);
    }

    private Entity withoutRules(String topic, String name, boolean deadLetterFailures) {
        Entity created =
                subscription(topic, name, o -> o.deadLetteringOnFilterEvaluationExceptions(deadLetterFailures));
        admin().deleteRule(topic, name, "$Default");
        return created;
    }

    private void addRule(Entity to, String name, RuleFilter filter, String action) {
        admin().createRule(
                        to.name(), to.subscription(), name, filter, action == null ? null : new SqlRuleAction(action));
    }
}
