package io.pocketbus.core.rules.sql;

import io.pocketbus.AmqpUnsigned;
import io.pocketbus.spi.TimeSpans;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.net.URI;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.UUID;

/** What {@code SET} does to a value that goes into a property of another type (ACT-5). */
final class Conversion {
    /** Parsing a number takes quadratic time, and no number that fits a property needs more digits. */
    private static final int MAX_NUMBER_LENGTH = 400;

    private Conversion() {}

    /** Converts {@code value}, which is neither null nor unknown, to the type of {@code present}. */
    static Object toTypeOf(Object present, Object value) {
        if (Values.typeName(present).equals(Values.typeName(value))) {
            return value;
        }
        try {
            return convert(present, value);
        } catch (ArithmeticException outOfRange) {
            throw failure(present, value, "The value is too large or too small.");
        } catch (IllegalArgumentException | DateTimeException malformed) {
            throw failure(present, value, "It is not in a correct format.");
        }
    }

    static AmqpUnsigned unsigned(int bits, BigInteger value) {
        if (value.signum() < 0 || value.bitLength() > bits) {
            throw new ArithmeticException("out of range");
        }
        return new AmqpUnsigned(bits, value.longValue());
    }

    private static Object convert(Object present, Object value) {
        if (present instanceof String) {
            return Text.of(value);
        }
        if (value instanceof String text) {
            return fromText(present, text);
        }
        if (value instanceof Boolean flag) {
            return fromNumber(present, flag ? 1 : 0);
        }
        if (NumberType.of(value) != null) {
            return fromNumber(present, value);
        }
        Instant instant = Values.instant(value);
        if (instant != null && Values.instant(present) != null) {
            return present instanceof Instant ? instant : instant.atOffset(ZoneOffset.UTC);
        }
        throw invalidCast(present, value);
    }

    private static Object fromText(Object present, String untrimmed) {
        String text = untrimmed.strip();
        if (present instanceof Character) {
            checkFormat(untrimmed.length() == 1);
            return untrimmed.charAt(0);
        }
        if (present instanceof Boolean) {
            checkFormat(text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"));
            return Boolean.parseBoolean(text);
        }
        if (present instanceof UUID) {
            return Text.toUuid(text);
        }
        if (present instanceof URI) {
            return URI.create(text);
        }
        if (present instanceof Duration) {
            return TimeSpans.parse(text);
        }
        if (present instanceof Instant) {
            return Text.toTime(text).toInstant();
        }
        if (present instanceof OffsetDateTime) {
            return Text.toTime(text);
        }
        checkFormat(text.length() <= MAX_NUMBER_LENGTH);
        boolean takesFractions = present instanceof Double || present instanceof Float || present instanceof BigDecimal;
        return fromNumber(present, takesFractions ? new BigDecimal(text) : new BigDecimal(new BigInteger(text)));
    }

    private static Object fromNumber(Object present, Object number) {
        if (present instanceof Boolean) {
            return NumberType.DOUBLE.asFloating(number) != 0;
        }
        if (present instanceof Double) {
            return NumberType.DOUBLE.asFloating(number);
        }
        if (present instanceof Float) {
            return (float) NumberType.FLOAT.asFloating(number);
        }
        if (NumberType.of(present) == null) {
            throw invalidCast(present, number);
        }
        BigDecimal decimal = NumberType.bounded(
                number instanceof Double || number instanceof Float
                        ? new BigDecimal(number.toString())
                        : NumberType.asDecimal(number));
        return present instanceof BigDecimal
                ? decimal
                : fromInteger(
                        present, decimal.setScale(0, RoundingMode.HALF_EVEN).toBigInteger());
    }

    private static Object fromInteger(Object present, BigInteger integer) {
        if (present instanceof Long) {
            return integer.longValueExact();
        }
        if (present instanceof Integer) {
            return integer.intValueExact();
        }
        if (present instanceof Short) {
            return integer.shortValueExact();
        }
        if (present instanceof Byte) {
            return integer.byteValueExact();
        }
        if (present instanceof AmqpUnsigned unsigned) {
            return unsigned(unsigned.bits(), integer);
        }
        return (char) unsigned(Character.SIZE, integer).value();
    }

    private static void checkFormat(boolean correct) {
        if (!correct) {
            throw new IllegalArgumentException("malformed");
        }
    }

    private static EvaluationException invalidCast(Object present, Object value) {
        return failure(present, value, "There is no conversion from '" + Values.typeName(value) + "'.");
    }

    private static EvaluationException failure(Object present, Object value, String cause) {
        return new EvaluationException("Cannot set " + Display.value(value) + " into a property of type '"
                + Values.typeName(present) + "'. " + cause);
    }
}
