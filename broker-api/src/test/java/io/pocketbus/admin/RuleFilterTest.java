package io.pocketbus.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(10)
class RuleFilterTest {
    @Test
    void theBooleanFiltersAreSqlFilters() {
        assertThat(new TrueRuleFilter()).isEqualTo(new SqlRuleFilter("1=1")).isNotEqualTo(new FalseRuleFilter());
    }

    @Test
    void parametersAreCopied() {
        Map<String, Object> parameters = new TreeMap<>(Map.of("@n", 1));
        SqlRuleFilter filter = new SqlRuleFilter("n = @n", parameters);
        SqlRuleAction action = new SqlRuleAction("SET n = @n", parameters);

        parameters.clear();

        assertThat(filter.parameters()).isEqualTo(Map.of("@n", 1));
        assertThat(action.parameters()).isEqualTo(Map.of("@n", 1));
    }

    @Test
    void aValueThatARuleCannotHoldIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new SqlRuleFilter("n = @n", Map.of("@n", List.of())))
                .withMessageContaining("@n");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> CorrelationRuleFilter.builder().applicationProperty("raw", new byte[0]))
                .withMessageContaining("raw");
    }

    @Test
    void aCorrelationFilterMustNameSomething() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> CorrelationRuleFilter.builder()
                        .subject("a")
                        .subject(null)
                        .build())
                .withMessageContaining("TrueRuleFilter");
    }

    @Test
    void correlationFiltersAreEqualWhateverTheOrderOfTheirValues() {
        var filter = CorrelationRuleFilter.builder()
                .subject("a")
                .to("b")
                .applicationProperty("n", 1)
                .build();

        assertThat(CorrelationRuleFilter.builder()
                        .applicationProperty("n", 1)
                        .to("b")
                        .subject("a")
                        .build())
                .isEqualTo(filter)
                .hasSameHashCodeAs(filter);
        assertThat(CorrelationRuleFilter.builder()
                        .subject("a")
                        .to("b")
                        .applicationProperty("n", 2)
                        .build())
                .isNotEqualTo(filter);
    }
}
