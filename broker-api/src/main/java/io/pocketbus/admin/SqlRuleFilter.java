package io.pocketbus.admin;

import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Selects the messages for which a SQL condition, such as {@code total > 100 AND sys.Label = 'order'}, is true.
 * The broker checks the text when the rule is created.
 */
public sealed class SqlRuleFilter implements RuleFilter permits TrueRuleFilter, FalseRuleFilter {
    private final String sqlExpression;
    private final Map<String, Object> parameters;

    /** Creates a filter without parameters. */
    public SqlRuleFilter(String sqlExpression) {
        this(sqlExpression, Map.of());
    }

    /**
     * Creates a filter with parameters, whose names include their {@code @}.
     *
     * @throws IllegalArgumentException if a value is not a String, Boolean, Integer, Long, Double, Instant, LocalDateTime or Duration
     */
    public SqlRuleFilter(String sqlExpression, Map<String, ?> parameters) {
        this.sqlExpression = Objects.requireNonNull(sqlExpression, "sqlExpression");
        this.parameters = RuleValues.copyOf(parameters);
    }

    /** Returns the condition. */
    public final String sqlExpression() {
        return sqlExpression;
    }

    /** Returns the parameters by name. */
    public final Map<String, Object> parameters() {
        return parameters;
    }

    /** Compares text and parameters, so a {@link TrueRuleFilter} equals the filter {@code 1=1}. */
    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof SqlRuleFilter that
                && sqlExpression.equals(that.sqlExpression)
                && parameters.equals(that.parameters);
    }

    @Override
    public final int hashCode() {
        return Objects.hash(sqlExpression, parameters);
    }

    @Override
    public final String toString() {
        return getClass().getSimpleName() + "[" + RuleValues.describe(sqlExpression, parameters) + "]";
    }
}
