package io.pocketbus.core.rules;

import static io.pocketbus.core.rules.Trial.assertActionsRefused;
import static io.pocketbus.core.rules.Trial.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.pocketbus.AmqpUnsigned;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.FalseRuleFilter;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.behaviour.Proves;
import io.pocketbus.core.RuleResult;
import io.pocketbus.core.Rules;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class SqlActionTest {
    @Test
    @Proves("ACT-1")
    void anActionChangesOnlyItsOwnCopyAndRunsOnlyAfterAMatch() {
        Trial trial = Trial.of(ServiceBusMessage.builder().body("text").applicationProperty("a", 1));

        ServiceBusMessage copy = trial.copyAfter("SET a = 2");

        assertThat(copy.applicationProperties()).containsEntry("a", 2);
        assertThat(copy.bodyAsString()).isEqualTo("text");
        assertThat(copy.messageId()).isEqualTo(trial.message().messageId());
        assertThat(trial.message().applicationProperties()).containsExactly(entry("a", 1));
        assertThat(Rules.evaluate(new FalseRuleFilter(), new SqlRuleAction("SET a = 1/0"), copy)
                        .copy())
                .isNull();
    }

    @Test
    @Proves("ACT-2")
    void theCopyNamesItsRuleUnlessTheActionSaysOtherwise() {
        assertThat(on("RuleName", 7).propertiesAfter("REMOVE a")).containsExactly(entry("RuleName", "rule"));
        assertThat(on().propertiesAfter("SET RuleName = 'mine'")).containsExactly(entry("RuleName", "mine"));
        assertThat(on().filter("1=1").copy().applicationProperties()).isEmpty();
    }

    @Test
    @Proves("ACT-3")
    void statementsRunInOrderWithOrWithoutSemicolons() {
        assertThat(on().propertiesAfter("SET a = 1 SET b = a + 1; REMOVE a set c = b * 2;"))
                .containsOnly(entry("RuleName", "rule"), entry("b", 2L), entry("c", 4L));
        assertActionsRefused(
                "; SET a = 1", "SET a = 1;;", "SET a = 1, SET b = 2", "SET a = b > 1", "SET a = b IS NULL");
    }

    @Test
    @Proves("ACT-4")
    void aNewPropertyTakesTheValuesTypeAndUnknownIsStoredAsNull() {
        assertThat(on("i", 7, "old", 1, "n", null)
                        .propertiesAfter("SET a = i; SET b = absent; SET old = NULL; SET n = 'x'"))
                .contains(entry("a", 7), entry("b", null), entry("old", null), entry("n", "x"));
    }

    @Test
    @Proves("ACT-5")
    void anExistingPropertyKeepsItsType() {
        UUID id = new UUID(1, 2);
        Instant midnight = Instant.parse("2030-01-01T00:00:00Z");

        assertConverts(0, "1.5", 2);
        assertConverts(0, "2.5", 2);
        assertConverts(0L, "' -12 '", -12L);
        assertConverts((short) 0, "TRUE", (short) 1);
        assertConverts((byte) 0, "-128", Byte.MIN_VALUE);
        assertConverts(new AmqpUnsigned(8, 0), "255", new AmqpUnsigned(8, 255));
        assertConverts("", "5", "5");
        assertConverts(true, "'false'", false);
        assertConverts(false, "2", true);
        assertConverts(0.5, "2", 2.0);
        assertConverts(0.5f, "'1.5'", 1.5f);
        assertConverts(BigDecimal.ONE, "0.1", new BigDecimal("0.1"));
        assertConverts('a', "'b'", 'b');
        assertConverts(new UUID(0, 0), "'" + id + "'", id);
        assertConverts(URI.create("urn:a"), "'urn:b'", URI.create("urn:b"));
        assertConverts(Instant.EPOCH, "'2030-01-01'", midnight);
        assertConverts(Instant.EPOCH, "'2030-01-01T00:00:00'", midnight);
        assertConverts(Instant.EPOCH, "'2030-01-01T02:00:00+02:00'", midnight);
        assertConverts(Duration.ZERO, "'-1.2:03:04.5'", Duration.parse("-P1DT2H3M4.5S"));
        assertThat(on("s", "", "id", id).propertiesAfter("SET s = id")).containsEntry("s", id.toString());
    }

    @Test
    @Proves("ACT-5")
    void aValueThatDoesNotFitTheExistingTypeIsAnError() {
        on("i", 0, "id", new UUID(0, 0), "yes", true, "d", Duration.ZERO, "u", new AmqpUnsigned(8, 0))
                .assertActionsFail(
                        "SET i = 'many'", "SET i = '1.5'", "SET i = 2147483648", "SET i = 0.0 / 0", "SET i = id")
                .assertActionsFail("SET id = 'x'", "SET id = 1", "SET yes = 'yes'", "SET d = '25:00'", "SET u = -1")
                .assertActionsFail("SET fresh = 1; SET fresh = 'one'");
    }

    @Test
    @Proves("ACT-6")
    void theTargetIgnoresCaseAndKeepsItsSpelling() {
        Map<String, Object> after =
                on("priority", "low", "Draft", true).propertiesAfter("SET user.Priority = 'high'; REMOVE DRAFT");

        assertThat(List.copyOf(after.keySet())).containsExactly("priority", "RuleName");
        assertThat(after).containsEntry("priority", "high");
    }

    @Test
    @Proves("ACT-7")
    void removingAnAbsentPropertyDoesNothingAndASystemOneFails() {
        assertThat(on("a", 1).propertiesAfter("REMOVE absent")).containsOnlyKeys("a", "RuleName");
        on().assertActionsFail("REMOVE sys.Label", "REMOVE sys.NoSuchThing");
    }

    @Test
    @Proves("ACT-8")
    void someSystemPropertiesCanBeSet() {
        ServiceBusMessage copy = on().copyAfter("""
                SET sys.Label = 5; SET sys.Label = NULL; SET sys.ContentType = 'ct'; SET sys.To = 't';
                SET sys.ReplyTo = 'r'; SET sys.CorrelationId = 'c'; SET sys.SessionId = 's';
                SET sys.ReplyToSessionId = 'rs'; SET sys.TimeToLive = '02:00:00';
                SET sys.ScheduledEnqueueTimeUtc = '2030-01-01T00:00:00Z'""");

        assertThat(List.of(copy.subject(), copy.contentType(), copy.to(), copy.replyTo(), copy.correlationId()))
                .containsExactly("5", "ct", "t", "r", "c");
        assertThat(List.of(copy.sessionId(), copy.partitionKey(), copy.replyToSessionId()))
                .containsExactly("s", "s", "rs");
        assertThat(copy.timeToLive()).isEqualTo(Duration.ofHours(2));
        assertThat(copy.scheduledEnqueueTime()).isEqualTo("2030-01-01T00:00:00Z");
        assertThat(on().copyAfter("SET sys.PartitionKey = 'p'").partitionKey()).isEqualTo("p");
        on().assertActionsFail("SET sys.TimeToLive = 60");
        for (String name : List.of("SequenceNumber", "DeliveryCount", "EnqueuedTimeUtc", "Size", "Subject")) {
            assertActionsRefused("SET sys." + name + " = 1");
        }
    }

    @Test
    @Proves("ACT-9")
    void theReceiverStillSeesTheAddressingThatTheSenderSet() {
        Trial trial = Trial.of(ServiceBusMessage.builder()
                .to("old")
                .replyTo("old")
                .correlationId("old")
                .messageId("old")
                .sessionId("old")
                .replyToSessionId("old")
                .subject("old"));

        for (String name : List.of("To", "ReplyTo", "CorrelationId", "MessageId", "SessionId", "ReplyToSessionId")) {
            ServiceBusMessage copy = trial.copyAfter("SET sys." + name + " = 'new'; SET seen = sys." + name);

            assertThat(copy.applicationProperties()).containsEntry("seen", "new");
            assertThat(List.of(
                            copy.to(),
                            copy.replyTo(),
                            copy.correlationId(),
                            copy.messageId(),
                            copy.sessionId(),
                            copy.replyToSessionId()))
                    .containsOnly("old");
        }
        assertThat(trial.copyAfter("SET sys.Label = 'new'").subject()).isEqualTo("new");
    }

    @Test
    @Proves("ACT-10")
    void aFailedCopyKeepsTheRuleNameAndTheEarlierEffects() {
        RuleResult result = on().act("SET before = 1; SET broken = 1 / 0; SET after = 1");

        assertThat(result.errorReason()).isEqualTo("RuleActionException");
        assertThat(result.errorDescription()).isEqualTo("Attempted to divide by zero.");
        assertThat(result.copy().applicationProperties()).containsOnlyKeys("RuleName", "before");
    }

    @Test
    void aValueThatNoMessageMayHoldFailsTheAction() {
        on("long", "x".repeat(129)).assertActionsFail("SET sys.SessionId = long", "SET sys.TimeToLive = '00:00:00'");
    }

    @Test
    void doublingAStringOverAndOverFailsBeforeMemoryDoes() {
        RuleResult result = on("a", "x".repeat(1000)).act("SET a=a+a+a+a;".repeat(32));

        assertThat(result.errorDescription()).contains("more than 131072 characters");
    }

    private static void assertConverts(Object present, String expression, Object expected) {
        assertThat(on("a", present).propertiesAfter("SET a = " + expression).get("a"))
                .as(expression)
                .isEqualTo(expected);
    }
}
