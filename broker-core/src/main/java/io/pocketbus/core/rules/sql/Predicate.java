package io.pocketbus.core.rules.sql;

import io.pocketbus.core.rules.sql.Expression.Constant;
import java.util.List;

/** A condition on a message. */
sealed interface Predicate extends Node {
    Truth test(Scope scope);

    static Predicate like(Expression operand, Expression pattern, Expression escape) {
        return pattern instanceof Constant text && escape instanceof Constant mark
                ? new Like(operand, LikePattern.compile(text.value(), mark.value()))
                : new ComputedLike(operand, pattern, escape);
    }

    /** {@code AND} or {@code OR}: left to right, until a term decides (SQL-13, SQL-23). */
    final class Junction implements Predicate {
        private final Predicate[] terms;
        private final Truth decisive;

        private Junction(List<Predicate> terms, Truth decisive) {
            this.terms = terms.toArray(new Predicate[0]);
            this.decisive = decisive;
        }

        static Junction and(List<Predicate> terms) {
            return new Junction(terms, Truth.FALSE);
        }

        static Junction or(List<Predicate> terms) {
            return new Junction(terms, Truth.TRUE);
        }

        @Override
        public Truth test(Scope scope) {
            boolean unknown = false;
            for (Predicate term : terms) {
                Truth truth = term.test(scope);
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

    record Compare(Expression left, Comparison operator, Expression right) implements Predicate {
        @Override
        public Truth test(Scope scope) {
            return operator.apply(left.evaluate(scope), right.evaluate(scope));
        }
    }

    /** A comparison in a selector, which has nowhere to report a failure. */
    record FalseOnFailure(Predicate comparison) implements Predicate {
        @Override
        public Truth test(Scope scope) {
            try {
                return comparison.test(scope);
            } catch (EvaluationException failure) {
                return Truth.FALSE;
            }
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
