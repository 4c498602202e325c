package io.pocketbus.admin;

import java.util.Map;
import java.util.Objects;

/**
 * Changes the properties of the copy that a rule selects. The broker checks the text when the rule is created.
 *
 * @param sqlExpression the statements, such as {@code SET priority = 'high'; REMOVE draft}
 * @param parameters the parameters, whose names include their {@code @}
 */
public record SqlRuleAction(String sqlExpression, Map<String, Object> parameters) {
    /**
     * Creates an action with parameters.
     *
     * @throws IllegalArgumentException if a value is not a String, Boolean, Integer, Long, Double, Instant, LocalDateTime or Duration
     */
    public SqlRuleAction {
        Objects.requireNonNull(sqlExpression, "sqlExpression");
        parameters = RuleValues.copyOf(parameters);
    }

    /** Creates an action without parameters. */
    public SqlRuleAction(String sqlExpression) {
        this(sqlExpression, Map.of());
    }

    @Override
    public String toString() {
        return "SqlRuleAction[" + RuleValues.describe(sqlExpression, parameters) + "]";
    }
}
