package io.pocketbus.core.rules.sql;

import io.pocketbus.core.rules.sql.Expression.Constant;
import java.util.Map;

/** A parsed SQL filter. A {@link SqlFilterSet} applies it to messages. */
public sealed class SqlFilter permits Selector {
    private final String text;
    private final Predicate predicate;

    /**
     * Parses a filter.
     *
     * @throws IllegalArgumentException if Azure would refuse it (SQL-26)
     */
    public SqlFilter(String text, Map<String, Object> parameters) {
        this(text, new RuleParser(text, parameters).filter());
    }

    SqlFilter(String text, Predicate predicate) {
        this.text = text;
        this.predicate = predicate;
    }

    /** Returns it as it was written. */
    public String text() {
        return text;
    }

    /** Whether this is the true filter, {@code 1=1} or the like, which need not be evaluated. */
    public boolean isAlwaysTrue() {
        return predicate instanceof Predicate.Compare compare
                && compare.left() instanceof Constant left
                && compare.right() instanceof Constant right
                && left.value() instanceof Long
                && right.value() instanceof Long
                && compare.operator().apply(left.value(), right.value()) == Truth.TRUE;
    }

    /** One line: the filter, what it comes to for this message, and the values that it read. */
    public String explain(RuleInput input) {
        return Display.oneLine(text + " " + Readings.explain(predicate, input));
    }

    Predicate predicate() {
        return predicate;
    }
}
