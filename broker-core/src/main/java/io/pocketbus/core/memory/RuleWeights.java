package io.pocketbus.core.memory;

import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.spi.Sizes;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Estimates of the heap that a rule takes. */
public final class RuleWeights {
    /** The syntax tree, for each character of its text. */
    private static final int CHARACTER_WEIGHT = 40;

    /** A named value with its place in the index. */
    private static final int VALUE_WEIGHT = 384;

    private RuleWeights() {}

    public static long of(RuleProperties rule) {
        long weight = Weights.DEFINITION + of(rule.action());
        if (rule.filter() instanceof SqlRuleFilter sql) {
            return weight + ofSql(sql.sqlExpression(), sql.parameters());
        }
        CorrelationRuleFilter filter = (CorrelationRuleFilter) rule.filter();
        for (String field : filter.fields().values()) {
            weight += 2 * Sizes.ofField(field);
        }
        return weight + ofValues(filter.applicationProperties());
    }

    public static long of(@Nullable SqlRuleAction action) {
        return action == null ? 0 : ofSql(action.sqlExpression(), action.parameters());
    }

    private static long ofSql(String text, Map<String, Object> parameters) {
        return (long) CHARACTER_WEIGHT * text.length() + ofValues(parameters);
    }

    private static long ofValues(Map<String, Object> values) {
        long weight = 0;
        for (Map.Entry<String, Object> value : values.entrySet()) {
            weight += VALUE_WEIGHT + 2 * Sizes.ofProperty(value.getKey(), value.getValue());
        }
        return weight;
    }
}
