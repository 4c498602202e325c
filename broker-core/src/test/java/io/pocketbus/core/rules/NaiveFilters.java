package io.pocketbus.core.rules;

import io.pocketbus.ServiceBusMessage;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;

/**
 * Makes random filters together with their meaning for one message, worked out the slow and obvious way. It shares no
 * code with the rule language.
 */
final class NaiveFilters {
    /** SQL text and its value: a Java value, null, or {@link #UNKNOWN}. Getting it throws {@link Failure} on an error. */
    record Term(String sql, Supplier<Object> value) {
        String outcome() {
            try {
                return String.valueOf(value.get());
            } catch (Failure failure) {
                return "error";
            }
        }
    }

    private static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private static final Object UNKNOWN = new Object() {
        @Override
        public String toString() {
            return "unknown";
        }
    };

    private static final List<String> NAMES = List.of("a", "b", "c", "d");

    private final Random random;
    private final Map<String, Object> properties = new HashMap<>();

    NaiveFilters(Random random) {
        this.random = random;
        for (String name : NAMES) {
            if (random.nextInt(4) > 0) {
                properties.put(name, anyValue());
            }
        }
    }

    ServiceBusMessage message() {
        return ServiceBusMessage.builder().applicationProperties(properties).build();
    }

    static boolean like(String value, String pattern) {
        return value.matches(pattern.replace("%", ".*").replace('_', '.'));
    }

    Term predicate(int depth) {
        return switch (random.nextInt(depth == 0 ? 6 : 11)) {
            case 0, 1, 2 -> comparison(pick("=", "<>", "<", "<=", ">", ">="), expression(2), expression(1));
            case 3 -> in(expression(1), expression(0), expression(0));
            case 4 -> like(expression(0), pick("%", "a%", "%b", "_", "%1%", "T%"));
            case 5 -> presence(NAMES.get(random.nextInt(NAMES.size())));
            case 6 -> not(predicate(depth - 1));
            default -> junction(random.nextBoolean(), predicate(depth - 1), predicate(depth - 1));
        };
    }

    private Term expression(int depth) {
        if (depth > 0 && random.nextInt(3) == 0) {
            String operator = pick("+", "-", "*", "/", "%");
            Term left = expression(depth - 1);
            Term right = expression(depth - 1);
            return new Term(
                    "(" + left.sql + " " + operator + " " + right.sql + ")",
                    () -> calculate(operator, left.value.get(), right.value.get()));
        }
        if (random.nextBoolean()) {
            String name = NAMES.get(random.nextInt(NAMES.size()));
            return new Term(
                    pick(name, name.toUpperCase(Locale.ROOT), "user.[" + name + "]", "p('" + name + "')"),
                    () -> properties.getOrDefault(name, UNKNOWN));
        }
        Object constant = anyValue();
        return new Term(constant instanceof String ? "'" + constant + "'" : String.valueOf(constant), () -> constant);
    }

    private Object anyValue() {
        return switch (random.nextInt(16)) {
            case 0 -> null;
            case 1 -> random.nextBoolean();
            case 2, 3 -> pick("", "a", "ab", "1");
            case 4 -> Long.MAX_VALUE;
            case 5, 6, 7 -> (random.nextInt(9) - 4) / 2.0;
            default -> random.nextInt(7) - 3L;
        };
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private Term presence(String name) {
        return random.nextBoolean()
                ? new Term("EXISTS(" + name + ")", () -> properties.containsKey(name))
                : new Term(name + " IS NULL", () -> properties.get(name) == null);
    }

    private static Term not(Term operand) {
        return new Term("NOT " + operand.sql, () -> operand.value.get() instanceof Boolean truth ? !truth : UNKNOWN);
    }

    private static Term junction(boolean or, Term left, Term right) {
        return new Term("(" + left.sql + (or ? " OR " : " AND ") + right.sql + ")", () -> {
            Object first = left.value.get();
            if (first.equals(or)) {
                return or;
            }
            Object second = right.value.get();
            return first == UNKNOWN && !second.equals(or) ? UNKNOWN : second;
        });
    }

    private static Term in(Term operand, Term first, Term second) {
        Term either = junction(true, comparison("=", operand, first), comparison("=", operand, second));
        return new Term(
                operand.sql + " IN (" + first.sql + ", " + second.sql + ")",
                () -> operand.value.get() == UNKNOWN ? UNKNOWN : either.value.get());
    }

    private static Term like(Term operand, String pattern) {
        return new Term(operand.sql + " LIKE '" + pattern + "'", () -> {
            Object value = operand.value.get();
            return value == UNKNOWN ? UNKNOWN : value != null && like(text(value), pattern);
        });
    }

    private static Term comparison(String operator, Term left, Term right) {
        return new Term(
                left.sql + " " + operator + " " + right.sql,
                () -> compare(operator, left.value.get(), right.value.get()));
    }

    private static Object compare(String operator, Object left, Object right) {
        if (left == UNKNOWN || right == UNKNOWN) {
            return UNKNOWN;
        }
        if (left instanceof Number x && right instanceof Number y) {
            boolean exact = x instanceof Long && y instanceof Long;
            boolean less = exact ? x.longValue() < y.longValue() : x.doubleValue() < y.doubleValue();
            boolean more = exact ? x.longValue() > y.longValue() : x.doubleValue() > y.doubleValue();
            boolean same = exact ? x.longValue() == y.longValue() : x.doubleValue() == y.doubleValue();
            return operator.equals("<>")
                    ? !same
                    : (operator.contains("<") && less)
                            || (operator.contains(">") && more)
                            || (operator.contains("=") && same);
        }
        if (operator.equals("=") || operator.equals("<>")) {
            require(left == null || right == null || left.getClass() == right.getClass());
            return Objects.equals(left, right) == operator.equals("=");
        }
        require(isNumberOrNull(left) && isNumberOrNull(right));
        return false;
    }

    private static Object calculate(String operator, Object left, Object right) {
        if (left == UNKNOWN || right == UNKNOWN) {
            return UNKNOWN;
        }
        if (operator.equals("+") && (left instanceof String || right instanceof String)) {
            return text(left) + text(right);
        }
        require(isNumberOrNull(left) && isNumberOrNull(right));
        if (left instanceof Long x && right instanceof Long y) {
            require(y != 0 || "+-*".contains(operator));
            BigInteger exact = NaiveFilters.<BinaryOperator<BigInteger>>choose(
                            operator,
                            List.of(
                                    BigInteger::add,
                                    BigInteger::subtract,
                                    BigInteger::multiply,
                                    BigInteger::divide,
                                    BigInteger::remainder))
                    .apply(BigInteger.valueOf(x), BigInteger.valueOf(y));
            require(exact.bitLength() < Long.SIZE);
            return exact.longValue();
        }
        if (left instanceof Number first && right instanceof Number second) {
            double x = first.doubleValue();
            double y = second.doubleValue();
            return choose(operator, List.of(x + y, x - y, x * y, x / y, x % y));
        }
        return null;
    }

    private static <T> T choose(String operator, List<T> choices) {
        return choices.get("+-*/%".indexOf(operator));
    }

    /** Exact for the small numbers that can be matched or compared as text here. */
    private static String text(Object value) {
        if (value instanceof Boolean flag) {
            return flag ? "True" : "False";
        }
        if (value instanceof Double number) {
            return Double.toString(number + 0.0).replaceAll("\\.0$", "");
        }
        return Objects.toString(value, "");
    }

    private static boolean isNumberOrNull(Object value) {
        return value == null || value instanceof Number;
    }

    private static void require(boolean condition) {
        if (!condition) {
            throw new Failure();
        }
    }
}
