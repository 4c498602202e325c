package io.pocketbus.core.rules;

import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.RuleValues;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.core.rules.sql.Readings;
import io.pocketbus.core.rules.sql.RuleInput;
import io.pocketbus.core.rules.sql.Selector;
import io.pocketbus.core.rules.sql.SqlAction;
import io.pocketbus.core.rules.sql.SqlFilter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rule that has been checked and parsed. Immutable, and equal only to itself. */
public final class CompiledRule {
    /** The name of the rule whose filter is a JMS selector. No rule that an administrator creates can have it. */
    public static final String SELECTOR_NAME = "$JmsSelector";

    private final String name;
    private final @Nullable SqlFilter sql;
    private final List<Condition> conditions;
    private final @Nullable SqlAction action;

    private CompiledRule(String name, @Nullable SqlFilter sql, List<Condition> conditions, @Nullable SqlAction action) {
        this.name = name;
        this.sql = sql;
        this.conditions = conditions;
        this.action = action;
    }

    /**
     * Checks and parses a rule.
     *
     * @throws IllegalArgumentException if Azure would refuse the filter or the action; the message points at the place
     */
    public static CompiledRule compile(String name, RuleFilter filter, @Nullable SqlRuleAction action) {
        return new CompiledRule(
                name,
                filter instanceof SqlRuleFilter sql ? parse(name, sql) : null,
                filter instanceof CorrelationRuleFilter correlation ? Condition.allOf(correlation) : List.of(),
                action == null
                        ? null
                        : new SqlAction(action.sqlExpression(), RuleValues.effective(action.parameters())));
    }

    private static SqlFilter parse(String name, SqlRuleFilter filter) {
        return name.equals(SELECTOR_NAME)
                ? new Selector(filter.sqlExpression())
                : new SqlFilter(filter.sqlExpression(), RuleValues.effective(filter.parameters()));
    }

    public String name() {
        return name;
    }

    public boolean isCorrelation() {
        return sql == null;
    }

    /** See {@link SqlAction#mostValuesAdded()}. */
    public int mostValuesAdded() {
        return action == null ? 0 : action.mostValuesAdded();
    }

    /** One line on why the filter does or does not select the message: the filter, and the values that it saw. */
    public String explain(RuleInput input) {
        return sql == null ? Condition.explain(conditions, input.message()) : sql.explain(input);
    }

    /** Reports the properties that the filter reads of the message. */
    public void reportReadings(RuleInput input, Readings.Reader reader) {
        if (sql != null) {
            Readings.report(sql, input, reader);
        }
        for (Condition condition : conditions) {
            Object value = condition.field().read(input.message());
            reader.read(condition.field().label(), value != null, value);
        }
    }

    /** The SQL filter, or null if this rule has a correlation filter. */
    @Nullable
    SqlFilter sql() {
        return sql;
    }

    List<Condition> conditions() {
        return conditions;
    }

    @Nullable
    SqlAction action() {
        return action;
    }
}
