package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.MessagingEntityAlreadyExistsException;
import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.FalseRuleFilter;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.TrueRuleFilter;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Managing a subscription's rules, and which messages they select. */
class RuleTest extends FeatureBehaviour {
    private static final String DEFAULT = "$Default";

    @Test
    @Proves("RUL-1")
    void aNewSubscriptionHasOneTrueRuleThatTakesEverything() {
        Entity all = subscription(topic("events"), "all");

        assertThat(admin().listRules(all.name(), "all"))
                .extracting(RuleProperties::name, RuleProperties::filter, RuleProperties::action)
                .containsExactly(tuple(DEFAULT, new TrueRuleFilter(), null));
        all.send("a");
        assertThat(expect(all.receiver(), "a").applicationProperties()).doesNotContainKey("RuleName");
    }

    @Test
    @Proves("RUL-2")
    void aRuleGivenAtCreationReplacesTheDefault() {
        Entity red = filtered(topic("events"), "red", new SqlRuleFilter("colour = 'red'"));

        assertThat(admin().listRules(red.name(), "red"))
                .extracting(RuleProperties::name)
                .containsExactly("only");
        red.send(coloured("blue"));
        red.send(coloured("red"));
        expect(red.receiver(), "red");
    }

    @Test
    @Proves("RUL-2")
    void aRuleCanBeReadUpdatedAndDeleted() {
        String topic = topic("events");
        Entity audit = filtered(topic, "audit", new SqlRuleFilter("colour = 'red'"));
        var blue = CorrelationRuleFilter.builder()
                .applicationProperty("colour", "blue")
                .build();
        var action = new SqlRuleAction("SET seen = TRUE");

        admin().updateRule(topic, "audit", "only", blue, action);

        assertThat(admin().getRule(topic, "audit", "only"))
                .extracting(RuleProperties::filter, RuleProperties::action)
                .containsExactly(blue, action);
        audit.send(coloured("red"));
        audit.send(coloured("blue"));
        assertThat(expect(audit.receiver(), "blue").applicationProperties()).containsEntry("seen", true);

        admin().deleteRule(topic, "audit", "only");
        assertThat(admin().listRules(topic, "audit")).isEmpty();
    }

    @Test
    @Proves("RUL-2")
    void aMissingRuleIsNotFound() {
        String topic = subscription(topic("events"), "audit").name();

        assertThrows(MessagingEntityNotFoundException.class, () -> admin().getRule(topic, "audit", "none"));
        assertThrows(MessagingEntityNotFoundException.class, () -> admin().deleteRule(topic, "audit", "none"));
        assertThrows(
                MessagingEntityNotFoundException.class,
                () -> admin().updateRule(topic, "audit", "none", new TrueRuleFilter()));
    }

    @Test
    @Proves({"RUL-2", "SQL-26"})
    void aRefusedRuleChangesNothing() {
        String topic = topic("events");
        Entity red = filtered(topic, "red", new SqlRuleFilter("colour = 'red'"));

        assertThrows(IllegalArgumentException.class, () -> filtered(topic, "bad", new SqlRuleFilter("colour =")));
        assertThrows(
                IllegalArgumentException.class,
                () -> admin().updateRule(topic, "red", "only", new SqlRuleFilter("colour =")));

        assertThat(admin().subscriptionExists(topic, "bad")).isFalse();
        red.send(coloured("red"));
        expect(red.receiver(), "red");
    }

    @Test
    @Proves("RUL-3")
    void anAddedRuleNarrowsNothingUntilTheDefaultIsDeleted() {
        Entity audit = subscription(topic("events"), "audit");
        admin().createRule(audit.name(), "audit", "red", new SqlRuleFilter("colour = 'red'"));

        audit.send(coloured("blue"));
        expect(audit.receiver(), "blue");

        admin().deleteRule(audit.name(), "audit", DEFAULT);
        audit.send(coloured("green"));
        audit.send(coloured("red"));
        expect(audit.receiver(), "red");
    }

    @Test
    @Proves({"RUL-3", "ENT-3"})
    void aRepeatedRuleNameAlreadyExists() {
        String topic = filtered(topic("events"), "audit", new TrueRuleFilter()).name();

        assertThrows(
                MessagingEntityAlreadyExistsException.class,
                () -> admin().createRule(topic, "audit", "only", new FalseRuleFilter()));
        assertThrows(
                MessagingEntityAlreadyExistsException.class,
                () -> admin().createRule(topic, "audit", "ONLY", new FalseRuleFilter()));
    }

    @Test
    @Proves("RUL-4")
    void aSubscriptionWithoutRulesKeepsWhatItHasAndGetsNoMore() {
        Entity audit = subscription(topic("events"), "audit");
        audit.send("before");
        expectCounts(audit, 1, 0);

        admin().deleteRule(audit.name(), "audit", DEFAULT);
        audit.send("without");
        expect(audit.receiver(), "before");
        expectNothing(audit.receiver());

        admin().createRule(audit.name(), "audit", "all", new TrueRuleFilter());
        audit.send("after");
        expect(audit.receiver(), "after");
    }

    @Test
    @Proves({"RUL-4", "ENT-18"})
    void aRecreatedSubscriptionHasNoneOfTheOldRules() {
        String topic = topic("events");
        filtered(topic, "audit", CorrelationRuleFilter.builder().subject("old").build())
                .delete();
        Entity audit = filtered(topic, "audit", new FalseRuleFilter());

        audit.send(message("a").subject("old"));

        expectNothing(audit.receiver());
    }

    @Test
    @Proves("RUL-5")
    void eachKindOfFilterSelectsForItsOwnSubscription() {
        String topic = topic("events");
        Entity all = filtered(topic, "all", new TrueRuleFilter());
        Entity none = filtered(topic, "none", new FalseRuleFilter());
        Entity sql = filtered(topic, "sql", new SqlRuleFilter("colour LIKE 'b%'"));
        Entity exact = filtered(
                topic,
                "exact",
                CorrelationRuleFilter.builder()
                        .applicationProperty("colour", "red")
                        .build());

        all.send(coloured("red"));
        all.send(coloured("blue"));

        expectAll(all.receiver(), "red", "blue");
        expect(sql.receiver(), "blue");
        expect(exact.receiver(), "red");
        expectCounts(exact, 1, 0);
        expectCounts(none, 0, 0);
    }

    @Test
    @Proves("RUL-5")
    void noFilterSeesTheBody() {
        Entity red = filtered(topic("events"), "red", new SqlRuleFilter("colour = 'red'"));

        red.send(message("{\"colour\":\"red\"}").contentType("application/json"));

        expectNothing(red.receiver());
    }

    @Test
    @Proves("RUL-6")
    void aCorrelationFilterNeedsAllOfItsFieldsEqualWithCase() {
        var filter = CorrelationRuleFilter.builder()
                .subject("paid")
                .applicationProperty("colour", "red")
                .build();
        Entity audit = filtered(topic("events"), "audit", filter);

        audit.send(message("subject only").subject("paid"));
        audit.send(message("property only").applicationProperty("colour", "red"));
        audit.send(message("subject's case").subject("Paid").applicationProperty("colour", "red"));
        audit.send(message("value's case").subject("paid").applicationProperty("colour", "Red"));
        audit.send(message("both")
                .subject("paid")
                .applicationProperty("colour", "red")
                .to("ignored"));

        expect(audit.receiver(), "both");
    }

    @Test
    @Proves("RUL-6")
    void anEmptyCorrelationFilterIsRefused() {
        assertThrows(
                IllegalArgumentException.class,
                () -> CorrelationRuleFilter.builder().build());
    }

    @ParameterizedTest
    @EnumSource(Field.class)
    @Proves("RUL-7")
    void aCorrelationFilterComparesTheFieldThatItNames(Field field) {
        Entity audit = filtered(
                topic("events"),
                "audit",
                field.inFilter.apply(CorrelationRuleFilter.builder(), "x").build());

        for (Field sent : Field.values()) {
            audit.send(sent.inMessage.apply(message(sent.name()), "x"));
        }

        expect(audit.receiver(), field.name());
        expectNothing(audit.receiver());
    }

    @Test
    @Proves("RUL-11")
    void aTopicHasAtMost2000Subscriptions() {
        needsInProcess("would create thousands of entities");
        String topic = topic("events");
        IntStream.range(0, 2_000).forEach(i -> subscription(topic, "s" + i));

        assertThrows(
                ServiceBusQuotaExceededException.class,
                () -> filtered(
                        topic,
                        "more",
                        CorrelationRuleFilter.builder().subject("a").build()));

        admin().deleteSubscription(topic, "s0");
        assertThat(subscription(topic, "more").exists()).isTrue();
    }

    @Test
    @Proves("RUL-11")
    void aTopicHasAtMost2000SqlFilters() {
        needsInProcess("would create thousands of rules");
        String topic = topic("events");
        var sql = new SqlRuleFilter("n = 1");
        filtered(topic, "audit", sql);
        IntStream.range(1, 2_000).forEach(i -> admin().createRule(topic, "audit", "r" + i, sql));

        assertThrows(ServiceBusQuotaExceededException.class, () -> filtered(topic, "other", sql));
        assertThat(admin().subscriptionExists(topic, "other")).isFalse();

        admin().updateRule(topic, "audit", "r1", new SqlRuleFilter("n = 2"));
        admin().deleteRule(topic, "audit", "r2");
        assertThat(filtered(topic, "other", sql).exists()).isTrue();
    }

    @Test
    @Proves("RUL-11")
    void aTopicHasAtMost100000CorrelationFilters() {
        needsInProcess("would create thousands of rules");
        String topic = subscription(topic("events"), "audit").name();
        for (int i = 0; i < 100_000; i++) {
            admin().createRule(
                            topic,
                            "audit",
                            "r" + i,
                            CorrelationRuleFilter.builder().subject("s" + i).build());
        }

        assertThrows(
                ServiceBusQuotaExceededException.class,
                () -> admin().createRule(
                                topic,
                                "audit",
                                "more",
                                CorrelationRuleFilter.builder().subject("more").build()));
    }

    @Test
    @Proves({"RUL-5", "SQL-30"})
    void theBooleanFiltersAreSqlFilters() {
        String topic = subscription(topic("events"), "audit").name();
        admin().createRule(topic, "audit", "parked", new FalseRuleFilter());

        assertThat(admin().listRules(topic, "audit"))
                .extracting(rule -> ((SqlRuleFilter) rule.filter()).sqlExpression())
                .containsExactly("1=1", "1=0");
    }

    private static ServiceBusMessage.Builder coloured(String colour) {
        return message(colour).applicationProperty("colour", colour);
    }

    @SuppressWarnings("ImmutableEnumChecker") // Method references hold no state.
    enum Field {
        CORRELATION_ID(CorrelationRuleFilter.Builder::correlationId, ServiceBusMessage.Builder::correlationId),
        MESSAGE_ID(CorrelationRuleFilter.Builder::messageId, ServiceBusMessage.Builder::messageId),
        TO(CorrelationRuleFilter.Builder::to, ServiceBusMessage.Builder::to),
        REPLY_TO(CorrelationRuleFilter.Builder::replyTo, ServiceBusMessage.Builder::replyTo),
        SUBJECT(CorrelationRuleFilter.Builder::subject, ServiceBusMessage.Builder::subject),
        SESSION_ID(CorrelationRuleFilter.Builder::sessionId, ServiceBusMessage.Builder::sessionId),
        REPLY_TO_SESSION_ID(
                CorrelationRuleFilter.Builder::replyToSessionId, ServiceBusMessage.Builder::replyToSessionId),
        CONTENT_TYPE(CorrelationRuleFilter.Builder::contentType, ServiceBusMessage.Builder::contentType),
        PROPERTY((f, value) -> f.applicationProperty("p", value), (m, value) -> m.applicationProperty("p", value));

        final BiFunction<CorrelationRuleFilter.Builder, String, CorrelationRuleFilter.Builder> inFilter;
        final BiFunction<ServiceBusMessage.Builder, String, ServiceBusMessage.Builder> inMessage;

        Field(
                BiFunction<CorrelationRuleFilter.Builder, String, CorrelationRuleFilter.Builder> inFilter,
                BiFunction<ServiceBusMessage.Builder, String, ServiceBusMessage.Builder> inMessage) {
            this.inFilter = inFilter;
            this.inMessage = inMessage;
        }
    }
}
