package io.pocketbus.core.rules.sql;

import io.pocketbus.core.rules.sql.Expression.Constant;
import java.util.List;
import java.util.stream.Stream;

/** A condition on a message. */
sealed interface Predicate extends Node {
    Truth test(PropertySource source);

    /** Returns {@code NOT} this. */
    default Predicate negated() {
        return new Not(this);
    }

    static Predicate like(Expression operand, Expression pattern, Expression escape) {
        return pattern instanceof Constant text && escape instanceof Constant mark
                ? new Like(operand, LikePattern.compile(text.value(), mark.value()))
                : new ComputedLike(operand, pattern, escape);
    }

    /** {@code AND} or {@code OR}: left to right, until a term decides (SQL-13, SQL-23). */
    final class Junction implements Predicate {
        private final Predicate[] terms;
        private final Truth decisive;

        /** It is flat: {@code (a AND b) AND c} has three terms. */
        private Junction(List<Predicate> terms, Truth decisive) {
            this.terms = terms.stream()
                    .flatMap(term -> term instanceof Junction inner && inner.decisive == decisive
                            ? Stream.of(inner.terms)
                            : Stream.of(term))
                    .toArray(Predicate[]::new);
            this.decisive = decisive;
        }

        static Junction and(List<Predicate> terms) {
            return new Junction(terms, Truth.FALSE);
        }

        static Junction or(List<Predicate> terms) {
            return new Junction(terms, Truth.TRUE);
        }

        /** De Morgan's laws hold for unknown values too, and the same term decides. */
        @Override
        public Predicate negated() {
            return new Junction(Stream.of(terms).map(Predicate::negated).toList(), decisive.not());
        }

        @Override
        public Truth test(PropertySource source) {
            boolean unknown = false;
            for (Predicate term : terms) {
                Truth truth = term.test(source);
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
        public Truth test(PropertySource source) {
            return operand.test(source).not();
        }

        @Override
        public Predicate negated() {
            return operand;
        }
    }

    record Compare(Expression left, Comparison operator, Expression right) implements Predicate {
        @Override
        public Truth test(PropertySource source) {
            return operator.apply(left.evaluate(source), right.evaluate(source));
        }
    }

    /** A comparison in a selector, which has nowhere to report a failure. */
    record FalseOnFailure(Predicate comparison) implements Predicate {
        @Override
        public Truth test(PropertySource source) {
            try {
                return comparison.test(source);
            } catch (EvaluationException failure) {
                return Truth.FALSE;
            }
        }
    }

    record In(Expression operand, List<Expression> items) implements Predicate {
        @Override
        public Truth test(PropertySource source) {
            Object value = operand.evaluate(source);
            if (value == Values.UNKNOWN) {
                return Truth.UNKNOWN;
            }
            Truth result = Truth.FALSE;
            for (int i = 0; i < items.size() && result != Truth.TRUE; i++) {
                Truth equal = Comparison.EQUAL.apply(value, items.get(i).evaluate(source));
                result = equal == Truth.FALSE ? result : equal;
            }
            return result;
        }
    }

    record Like(Expression operand, LikePattern pattern) implements Predicate {
        @Override
        public Truth test(PropertySource source) {
            return pattern.test(operand.evaluate(source));
        }
    }

    /** A {@code LIKE} whose pattern or escape character depends on the message. */
    record ComputedLike(Expression operand, Expression pattern, Expression escape) implements Predicate {
        @Override
        public Truth test(PropertySource source) {
            Object value = operand.evaluate(source);
            Object text = pattern.evaluate(source);
            Object mark = escape.evaluate(source);
            return value == Values.UNKNOWN || text == Values.UNKNOWN || mark == Values.UNKNOWN
                    ? Truth.UNKNOWN
                    : LikePattern.compile(text, mark).test(value);
        }
    }

    record IsNull(Expression property) implements Predicate {
        @Override
        public Truth test(PropertySource source) {
            return Truth.of(Values.isMissing(property.evaluate(source)));
        }
    }

    record Exists(Expression property) implements Predicate {
        @Override
        public Truth test(PropertySource source) {
            return Truth.of(property.evaluate(source) != Values.UNKNOWN);
        }
    }
}
