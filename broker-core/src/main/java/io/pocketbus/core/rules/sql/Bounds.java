package io.pocketbus.core.rules.sql;

import io.pocketbus.core.rules.sql.Expression.Constant;
import io.pocketbus.core.rules.sql.Expression.UserProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A range outside which one numeric property makes a filter false, so that most filters of the form {@code a >= 10 AND
 * a < 20 AND ...} are dismissed without being evaluated. It errs towards evaluating: the ends count as inside.
 */
record Bounds(UserProperty property, double min, double max) {
    /** The bounds that a filter's leading terms set, or null. It stops at a term that could fail first (SQL-23). */
    static @Nullable Bounds of(Predicate filter) {
        List<Predicate> terms = filter instanceof Predicate.Junction junction ? junction.conjuncts() : List.of(filter);
        Bounds bounds = null;
        for (Predicate term : terms) {
            if (term instanceof Predicate.Like like && like.operand() instanceof UserProperty) {
                continue;
            }
            Bounds next = ofComparison(term);
            if (next == null || (bounds != null && !bounds.property.name().equals(next.property.name()))) {
                break;
            }
            bounds = bounds == null ? next : bounds.narrowedTo(next);
        }
        return bounds;
    }

    private static @Nullable Bounds ofComparison(Predicate term) {
        if (term instanceof Predicate.Compare compare
                && !compare.negated()
                && compare.left() instanceof UserProperty property
                && compare.right() instanceof Constant constant
                && constant.value() instanceof Number number) {
            double limit = number.doubleValue();
            return new Bounds(
                    property,
                    compare.operator().apply(0, 1) == Truth.TRUE ? Double.NEGATIVE_INFINITY : limit,
                    compare.operator().apply(1, 0) == Truth.TRUE ? Double.POSITIVE_INFINITY : limit);
        }
        return null;
    }

    private Bounds narrowedTo(Bounds other) {
        double lower = Math.max(min, other.min);
        double upper = Math.min(max, other.max);
        return new Bounds(property, lower, upper);
    }

    /** The property as a number, or NaN, which no bounds exclude, if it is not one. */
    double numberIn(Scope scope) {
        Object value = scope.userProperty(property.name(), property.index());
        boolean comparable = value instanceof Integer || value instanceof Long || value instanceof Double;
        return comparable ? ((Number) value).doubleValue() : Double.NaN;
    }

    boolean excludes(double number) {
        return number < min || number > max;
    }
}
