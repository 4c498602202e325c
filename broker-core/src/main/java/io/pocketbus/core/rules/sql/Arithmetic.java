package io.pocketbus.core.rules.sql;

import io.pocketbus.AmqpUnsigned;
import io.pocketbus.core.rules.sql.Token.Kind;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.Temporal;

/** The five arithmetic operators, on numbers, times and strings (SQL-10, SQL-15, SQL-21, SQL-22). */
enum Arithmetic {
    ADD("+"),
    SUBTRACT("-"),
    MULTIPLY("*"),
    DIVIDE("/"),
    REMAINDER("%");

    /** Twice what all properties of a message may hold. Without a limit, 32 statements could double a string 32 times. */
    private static final int MAX_STRING_LENGTH = 128 * 1024;

    private final String symbol;

    Arithmetic(String symbol) {
        this.symbol = symbol;
    }

    static Arithmetic of(Kind kind) {
        return switch (kind) {
            case PLUS -> ADD;
            case MINUS -> SUBTRACT;
            case STAR -> MULTIPLY;
            case SLASH -> DIVIDE;
            case PERCENT -> REMAINDER;
            default -> throw new IllegalStateException(kind + " is not an arithmetic operator");
        };
    }

    Object apply(Object left, Object right) {
        if (left == Values.UNKNOWN || right == Values.UNKNOWN) {
            return Values.UNKNOWN;
        }
        NumberType type = NumberType.common(left, right);
        try {
            return type == null ? onOthers(left, right) : onNumbers(type, left, right);
        } catch (ArithmeticException | DateTimeException outOfRange) {
            throw EvaluationException.overflow();
        }
    }

    /** Applies {@link #ADD} or {@link #SUBTRACT} as a unary sign. */
    Object applyAsSign(Object operand) {
        if (operand instanceof Duration) {
            return apply(Duration.ZERO, operand);
        }
        NumberType type = NumberType.of(operand);
        if (this == ADD && type != null) {
            return operand;
        }
        if (Values.isMissing(operand) || (type != null && type != NumberType.UNSIGNED_LONG)) {
            return MULTIPLY.apply(-1, operand);
        }
        throw new EvaluationException(
                "Operator '" + symbol + "' cannot be applied to operand of type '" + Values.typeName(operand) + "'");
    }

    private Object onNumbers(NumberType type, Object left, Object right) {
        return switch (type) {
            case INT -> Integer.valueOf(Math.toIntExact(onLongs(NumberType.asLong(left), NumberType.asLong(right))));
            case LONG -> Long.valueOf(onLongs(NumberType.asLong(left), NumberType.asLong(right)));
            case FLOAT -> Float.valueOf((float) onDoubles(type.asFloating(left), type.asFloating(right)));
            case DOUBLE -> Double.valueOf(onDoubles(type.asFloating(left), type.asFloating(right)));
            case DECIMAL -> onDecimals(NumberType.asDecimal(left), NumberType.asDecimal(right));
            case UNSIGNED_LONG -> onUnsigned(NumberType.asDecimal(left), NumberType.asDecimal(right));
        };
    }

    private long onLongs(long left, long right) {
        checkDivisor(right == 0);
        return switch (this) {
            case ADD -> Math.addExact(left, right);
            case SUBTRACT -> Math.subtractExact(left, right);
            case MULTIPLY -> Math.multiplyExact(left, right);
            case DIVIDE -> right == -1 ? Math.negateExact(left) : left / right;
            case REMAINDER -> left % right;
        };
    }

    private double onDoubles(double left, double right) {
        return switch (this) {
            case ADD -> left + right;
            case SUBTRACT -> left - right;
            case MULTIPLY -> left * right;
            case DIVIDE -> left / right;
            case REMAINDER -> left % right;
        };
    }

    private BigDecimal onDecimals(BigDecimal first, BigDecimal second) {
        BigDecimal left = NumberType.bounded(first);
        BigDecimal right = NumberType.bounded(second);
        checkDivisor(right.signum() == 0);
        return NumberType.bounded(
                switch (this) {
                    case ADD -> left.add(right);
                    case SUBTRACT -> left.subtract(right);
                    case MULTIPLY -> left.multiply(right);
                    case DIVIDE -> left.divide(right, NumberType.DECIMAL_PRECISION);
                    case REMAINDER -> left.remainder(right);
                });
    }

    private AmqpUnsigned onUnsigned(BigDecimal left, BigDecimal right) {
        BigDecimal dividend = this == DIVIDE ? left.subtract(REMAINDER.onDecimals(left, right)) : left;
        return Conversion.unsigned(64, onDecimals(dividend, right).toBigInteger());
    }

    private void checkDivisor(boolean isZero) {
        if (isZero && (this == DIVIDE || this == REMAINDER)) {
            throw new EvaluationException("Attempted to divide by zero.");
        }
    }

    private Object onOthers(Object left, Object right) {
        if (this == ADD && (left instanceof String || right instanceof String)) {
            return concatenate(Text.of(left), Text.of(right));
        }
        if (Values.liftsNull(left, right)) {
            return Values.NULL;
        }
        if ((this == ADD || this == SUBTRACT) && right instanceof Duration amount) {
            Duration signed = this == ADD ? amount : amount.negated();
            if (left instanceof Duration duration) {
                return duration.plus(signed);
            }
            if (left instanceof Instant || left instanceof OffsetDateTime) {
                return ((Temporal) left).plus(signed);
            }
        }
        Instant later = Values.instant(left);
        Instant earlier = Values.instant(right);
        if (this == SUBTRACT && later != null && earlier != null) {
            return Duration.between(earlier, later);
        }
        throw EvaluationException.operands(symbol, left, right, "");
    }

    private static String concatenate(String left, String right) {
        if ((long) left.length() + right.length() > MAX_STRING_LENGTH) {
            throw new EvaluationException("Operator '+' would give a string of more than " + MAX_STRING_LENGTH
                    + " characters, which no message can hold.");
        }
        return left.concat(right);
    }
}
