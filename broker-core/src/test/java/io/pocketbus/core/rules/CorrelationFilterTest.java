package io.pocketbus.core.rules;

import static io.pocketbus.core.rules.Trial.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.AmqpUnsigned;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.behaviour.Proves;
import io.pocketbus.core.RuleResult;
import io.pocketbus.core.Rules;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

class CorrelationFilterTest {
    private record Setters(
            BiConsumer<CorrelationRuleFilter.Builder, String> filter,
            BiConsumer<ServiceBusMessage.Builder, String> message) {}

    private static final List<Setters> FIELDS = List.of(
            new Setters(CorrelationRuleFilter.Builder::correlationId, ServiceBusMessage.Builder::correlationId),
            new Setters(CorrelationRuleFilter.Builder::messageId, ServiceBusMessage.Builder::messageId),
            new Setters(CorrelationRuleFilter.Builder::subject, ServiceBusMessage.Builder::subject),
            new Setters(CorrelationRuleFilter.Builder::to, ServiceBusMessage.Builder::to),
            new Setters(CorrelationRuleFilter.Builder::replyTo, ServiceBusMessage.Builder::replyTo),
            new Setters(CorrelationRuleFilter.Builder::sessionId, ServiceBusMessage.Builder::sessionId),
            new Setters(CorrelationRuleFilter.Builder::replyToSessionId, ServiceBusMessage.Builder::replyToSessionId),
            new Setters(CorrelationRuleFilter.Builder::contentType, ServiceBusMessage.Builder::contentType));

    @Test
    @Proves("COR-1")
    void eachFieldIsComparedWithItsCounterpartOnly() {
        for (Setters wanted : FIELDS) {
            for (Setters sent : FIELDS) {
                CorrelationRuleFilter.Builder filter = CorrelationRuleFilter.builder();
                ServiceBusMessage.Builder message = ServiceBusMessage.builder();
                wanted.filter().accept(filter, "x");
                sent.message().accept(message, "x");

                assertThat(Rules.matches(filter.build(), message.build()))
                        .as("%s", filter.build())
                        .isEqualTo(wanted.equals(sent));
            }
        }
    }

    @Test
    @Proves("COR-1")
    void allThatIsNamedMustBeEqualAndTheRestIsIgnored() {
        RuleFilter filter = CorrelationRuleFilter.builder()
                .subject("order")
                .applicationProperty("a", 1)
                .build();
        ServiceBusMessage both = ServiceBusMessage.builder()
                .subject("order")
                .to("x")
                .applicationProperties(Map.of("a", 1, "b", 2))
                .build();

        assertThat(Rules.matches(filter, both)).isTrue();
        assertThat(Rules.matches(filter, both.toBuilder().subject("other").build()))
                .isFalse();
        assertThat(Rules.matches(
                        filter, both.toBuilder().removeApplicationProperty("a").build()))
                .isFalse();
    }

    @Test
    @Proves("COR-2")
    void valuesCountCaseAndNamesDoNot() {
        assertThat(Rules.matches(wanting("red"), on("A", "red").message())).isTrue();
        assertThat(Rules.matches(wanting("red"), on("a", "Red").message())).isFalse();
    }

    @Test
    @Proves("COR-3")
    void nothingIsConvertedAndThereAreNoWildcards() {
        assertThat(Rules.matches(wanting("2"), on("a", 2).message())).isFalse();
        assertThat(Rules.matches(wanting(2), on("a", 2L).message())).isFalse();
        assertThat(Rules.matches(wanting("2"), on("a", null).message())).isFalse();
        assertThat(Rules.matches(wanting("%"), on("a", "x").message())).isFalse();
    }

    @Test
    @Proves("COR-3")
    void anUnsignedIntegerMeetsItsNumberInAnyType() {
        for (Object two : List.of(2, 2L, 2.0)) {
            RuleResult met = Rules.evaluate(
                    wanting(two), on("a", new AmqpUnsigned(32, 2)).message());
            assertThat(met.matched()).as("%s", met).isTrue();
            assertThat(met.explanation()).endsWith("is true");
            assertThat(Rules.matches(
                            wanting(two), on("a", new AmqpUnsigned(8, 3)).message()))
                    .isFalse();
        }
        assertThat(Rules.matches(
                        wanting(1L << 40),
                        on("a", new AmqpUnsigned(64, 1L << 40)).message()))
                .isTrue();
        assertThat(Rules.matches(
                        wanting(0), on("a", new AmqpUnsigned(64, 1L << 40)).message()))
                .isFalse();
        assertThat(Rules.matches(wanting(-1L), on("a", new AmqpUnsigned(64, -1)).message()))
                .isFalse();
    }

    @Test
    void aTimeWithoutAZoneIsUtc() {
        var message = on("a", Instant.EPOCH).message();
        var local = LocalDateTime.of(1970, 1, 1, 0, 0);

        assertThat(Rules.matches(wanting(local), message)).isTrue();
        assertThat(Rules.matches(new SqlRuleFilter("a = @t", Map.of("@t", local)), message))
                .isTrue();
    }

    @Test
    @Proves("COR-4")
    void valuesMayBeOfSeveralTypes() {
        for (Object value : List.of("x", 1, 2L, 0.5, true, Instant.EPOCH, Duration.ofDays(1))) {
            assertThat(Rules.matches(wanting(value), on("a", value).message()))
                    .as("%s", value)
                    .isTrue();
        }
    }

    @Test
    @Proves("COR-5")
    void aCorrelationFilterMayCarryAnAction() {
        RuleResult result = Rules.evaluate(
                wanting(1), new SqlRuleAction("SET a = a + 1"), on("a", 1).message());

        assertThat(result.copy().applicationProperties()).containsEntry("a", 2);
    }

    @Test
    void anExplanationNamesWhatDiffered() {
        RuleFilter filter = CorrelationRuleFilter.builder()
                .subject("order")
                .applicationProperty("a", 2)
                .build();

        assertThat(Rules.evaluate(filter, on("a", 2L).message()).explanation())
                .isEqualTo(
                        "subject = 'order' and property a = 2 is false: subject is absent, property a is 2 (Long, not Integer)");
    }

    private static RuleFilter wanting(Object value) {
        return CorrelationRuleFilter.builder().applicationProperty("a", value).build();
    }
}
