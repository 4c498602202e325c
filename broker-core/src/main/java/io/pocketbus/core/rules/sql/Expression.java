package io.pocketbus.core.rules.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** Something that has a value for each message; see {@link Values} for what a value can be. */
non-sealed interface Expression extends Node {
    Object evaluate(PropertySource source);

    /** Returns how many values the result can be made of, if they are strings. */
    default int parts() {
        return 1;
    }

    /** A sign before a literal number is applied here, once, so that {@code x > -1} compares with a constant. */
    static Expression signed(Arithmetic sign, Expression operand) {
        if (operand instanceof Constant constant) {
            try {
                return new Constant(sign.applyAsSign(constant.value()));
            } catch (EvaluationException failure) {
                // Azure accepts the rule and fails on each message, even between constants (SQL-22).
                return new Signed(sign, operand);
            }
        }
        return new Signed(sign, operand);
    }

    record Constant(Object value) implements Expression {
        @Override
        public Object evaluate(PropertySource source) {
            return value;
        }
    }

    /** An application property that a rule names outright. */
    record UserProperty(String name) implements Expression {
        @Override
        public Object evaluate(PropertySource source) {
            return source.userProperty(name);
        }
    }

    /** A {@code sys.} property. */
    record SystemValue(SystemProperty property) implements Expression {
        @Override
        public Object evaluate(PropertySource source) {
            return source.systemProperty(property);
        }
    }

    /** {@code property(name)}: it sees user properties only (SQL-9). */
    record NamedProperty(Expression name) implements Expression {
        @Override
        public Object evaluate(PropertySource source) {
            Object value = name.evaluate(source);
            return value == Values.UNKNOWN
                    ? value
                    : source.userProperty(Values.requireString(value, "A property name"));
        }
    }

    record NewId() implements Expression {
        @Override
        public Object evaluate(PropertySource source) {
            // A version 4 UUID, without the start-up cost of SecureRandom.
            ThreadLocalRandom random = ThreadLocalRandom.current();
            return new UUID((random.nextLong() & ~0xF000L) | 0x4000L, (random.nextLong() >>> 2) | Long.MIN_VALUE);
        }
    }

    record Signed(Arithmetic sign, Expression operand) implements Expression {
        @Override
        public Object evaluate(PropertySource source) {
            return sign.applyAsSign(operand.evaluate(source));
        }
    }

    record Step(Arithmetic operator, Expression operand) {}

    /** Operators applied from the left. It is flat, so that a long sum is not a deep tree. */
    record Calculation(Expression first, List<Step> steps) implements Expression {
        static Calculation of(Expression left, Arithmetic operator, Expression right) {
            Calculation before = left instanceof Calculation run ? run : new Calculation(left, List.of());
            List<Step> steps = new ArrayList<>(before.steps);
            steps.add(new Step(operator, right));
            return new Calculation(before.first, steps);
        }

        @Override
        public int parts() {
            int parts = first.parts();
            for (Step step : steps) {
                parts += step.operator() == Arithmetic.ADD ? step.operand().parts() : 0;
            }
            return parts;
        }

        @Override
        public Object evaluate(PropertySource source) {
            Object result = first.evaluate(source);
            for (Step step : steps) {
                result = step.operator().apply(result, step.operand().evaluate(source));
            }
            return result;
        }
    }
}
