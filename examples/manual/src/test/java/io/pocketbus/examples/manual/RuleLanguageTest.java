package io.pocketbus.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.TrueRuleFilter;
import io.pocketbus.core.RuleResult;
import io.pocketbus.core.Rules;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The code in docs/rule-language.md. */
class RuleLanguageTest {
    @Test
    void aRuleCanBeTriedWithoutABroker() {
        ServiceBusMessage order = ServiceBusMessage.builder()
                .subject("order")
                .applicationProperty("total", 250)
                .build();

        assertThat(Rules.matches("sys.Label = 'order' AND total > 100", order)).isTrue();

        RuleResult miss = Rules.evaluate(new SqlRuleFilter("region <> 'eu'"), order);
        assertThat(miss.explanation()).isEqualTo("region <> 'eu' is unknown: region is absent");

        RuleResult halved = Rules.evaluate(new TrueRuleFilter(), new SqlRuleAction("SET total = total / 2"), order);
        assertThat(halved.copy().applicationProperties()).containsEntry("total", 125);
    }

    @Test
    void aTimeIsPassedAsAParameter() {
        Instant launch = Instant.parse("2020-01-01T00:00:00Z");
        RuleFilter sinceLaunch = new SqlRuleFilter("sys.EnqueuedTimeUtc >= @launch", Map.of("@launch", launch));

        assertThat(Rules.matches(sinceLaunch, ServiceBusMessage.of("now"))).isTrue();
    }
}
