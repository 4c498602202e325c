package io.pocketbus.core.rules.sql;

import io.pocketbus.core.rules.sql.Expression.Constant;
import io.pocketbus.core.rules.sql.Expression.UserProperty;
import java.util.Arrays;
import java.util.List;

/** A condition on a message. */
sealed interface Predicate extends Node {
    Truth test(Scope scope);

    static Predicate like(Expression operand, Expression pattern, Expression escape) {
        return pattern instanceof Constant text && escape instanceof Constant mark
                ? new Like(operand, LikePattern.compile(text.value(), mark.value()))
                : new ComputedLike(operand, pattern, escape);
    }

    /** Negation sinks into the terms, which keeps their order and their short cuts, and leaves a flatter tree. */
    static Predicate not(Predicate operand) {
        if (operand instanceof Junction junction) {
            // A stream would take a dozen stack frames for each level of nesting.
            Predicate[] negated = new Predicate[junction.terms.length];
            for (int i = 0; i < negated.length; i++) {
                negated[i] = not(junction.terms[i]);
            }
            return new Junction(negated, junction.decisive.not());
        }
        if (operand instanceof Compare compare) {
            return new Compare(compare.left, compare.operator, compare.right, !compare.negated);
        }
        return operand instanceof Not not ? not.operand : new Not(operand);
    }

    /** {@code AND} or {@code OR}: left to right, until a term decides (SQL-13, SQL-23). */
    final class Junction implements Predicate {
        private final Predicate[] terms;
        private final Truth decisive;

        private Junction(Predicate[] terms, Truth decisive) {
            this.terms = terms;
            this.decisive = decisive;
        }

        /** Joins two conditions; true is decisive for {@code OR}. A run of one operator stays one flat node. */
        static Junction of(Predicate left, Truth decisive, Predicate right) {
            Predicate[] before =
                    left instanceof Junction run && run.decisive == decisive ? run.terms : new Predicate[] {left};
            Predicate[] terms = Arrays.copyOf(before, before.length + 1);
            terms[before.length] = right;
            return new Junction(terms, decisive);
        }

        /** The conditions that must all be true for this one to be. */
        List<Predicate> conjuncts() {
            return decisive == Truth.FALSE ? List.of(terms) : List.of(this);
        }

        @Override
        public Truth test(Scope scope) {
            boolean unknown = false;
            for (Predicate term : terms) {
                // Most terms are comparisons, and naming the class lets the JIT inline them.
                Truth truth = term instanceof Compare compare ? compare.test(scope) : term.test(scope);
                if (truth == decisive) {
                    return truth;
                }
                unknown |= truth == Truth.UNKNOWN;
            }
            return unknown ? Truth.UNKNOWN : decisive.not();
        }
    }

    record Not(Predicate operand) implements Predicate {
        @Override
        public Truth test(Scope scope) {
            return operand.test(scope).not();
        }
    }

    /** Negation is no other operator, since of two values neither may be the smaller, the greater or equal. */
    record Compare(Expression left, Comparison operator, Expression right, boolean negated) implements Predicate {
        @Override
        public Truth test(Scope scope) {
            // Most compare a property with a constant, and naming the classes lets the JIT inline them.
            Truth truth = operator.apply(
                    left instanceof UserProperty property ? property.evaluate(scope) : left.evaluate(scope),
                    right instanceof Constant constant ? constant.value() : right.evaluate(scope));
            return negated ? truth.not() : truth;
        }
    }

    record In(Expression operand, List<Expression> items) implements Predicate {
        @Override
        public Truth test(Scope scope) {
            Object value = operand.evaluate(scope);
            if (value == Values.UNKNOWN) {
                return Truth.UNKNOWN;
            }
            Truth result = Truth.FALSE;
            for (int i = 0; i < items.size() && result != Truth.TRUE; i++) {
                Truth equal = Comparison.EQUAL.apply(value, items.get(i).evaluate(scope));
                result = equal == Truth.FALSE ? result : equal;
            }
            return result;
        }
    }

    record Like(Expression operand, LikePattern pattern) implements Predicate {
        @Override
        public Truth test(Scope scope) {
            return pattern.test(operand.evaluate(scope));
        }
    }

    /** A {@code LIKE} whose pattern or escape character depends on the message. */
    record ComputedLike(Expression operand, Expression pattern, Expression escape) implements Predicate {
        @Override
        public Truth test(Scope scope) {
            Object value = operand.evaluate(scope);
            Object text = pattern.evaluate(scope);
            Object mark = escape.evaluate(scope);
            return value == Values.UNKNOWN || text == Values.UNKNOWN || mark == Values.UNKNOWN
                    ? Truth.UNKNOWN
                    : LikePattern.compile(text, mark).test(value);
        }
    }

    record IsNull(Expression property) implements Predicate {
        @Override
        public Truth test(Scope scope) {
            return Truth.of(Values.isMissing(property.evaluate(scope)));
        }
    }

    record Exists(Expression property) implements Predicate {
        @Override
        public Truth test(Scope scope) {
            return Truth.of(property.evaluate(scope) != Values.UNKNOWN);
        }
    }
}
