package io.pocketbus.core.engine;

import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.spi.Sizes;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Estimates of the heap that a rule takes. */
final class RuleWeights {
    /** The syntax tree, for each character of its text. */
    private static final int CHARACTER_WEIGHT = 40;

    /** A named value with its place in the index. */
    private static final int VALUE_WEIGHT = 384;

    private RuleWeights() {}

    static long of(RuleProperties rule) {
        long weight = Storage.DEFINITION_WEIGHT + of(rule.action());
        if (rule.filter() instanceof SqlRuleFilter sql) {
            return weight + ofSql(sql.sqlExpression(), sql.parameters());
        }
        CorrelationRuleFilter filter = (CorrelationRuleFilter) rule.filter();
        for (String field : new @Nullable String[] {
            filter.correlationId(),
            filter.messageId(),
            filter.to(),
            filter.replyTo(),
            filter.subject(),
            filter.sessionId(),
            filter.replyToSessionId(),
            filter.contentType()
        }) {
            weight += 2 * Sizes.ofField(field);
        }
        return weight + ofValues(filter.applicationProperties());
    }

    static long of(@Nullable SqlRuleAction action) {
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
