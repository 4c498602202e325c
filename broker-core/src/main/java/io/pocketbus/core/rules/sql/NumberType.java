package io.pocketbus.core.rules.sql;

import io.pocketbus.AmqpUnsigned;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** The types that C# calculates in, narrowest first, and its rules for choosing one (SQL-17, SQL-18). */
enum NumberType {
    INT,
    LONG,
    UNSIGNED_LONG,
    FLOAT,
    DOUBLE,
    DECIMAL;

    /** About the precision of a .NET decimal. */
    static final MathContext DECIMAL_PRECISION = new MathContext(29, RoundingMode.HALF_EVEN);

    /** The type that a value is calculated in, or null if it is no number. */
    static @Nullable NumberType of(Object value) {
        if (value instanceof Long) {
            return LONG;
        }
        if (value instanceof Double) {
            return DOUBLE;
        }
        if (value instanceof Integer || value instanceof Short || value instanceof Byte || value instanceof Character) {
            return INT;
        }
        if (value instanceof AmqpUnsigned unsigned) {
            return unsigned.bits() < 32 ? INT : unsigned.bits() == 32 ? LONG : UNSIGNED_LONG;
        }
        return value instanceof Float ? FLOAT : value instanceof BigDecimal ? DECIMAL : null;
    }

    /** The type that both values are promoted to, or null if there is none. */
    static @Nullable NumberType common(Object left, Object right) {
        NumberType leftType = of(left);
        NumberType rightType = of(right);
        if (leftType == null || rightType == null) {
            return null;
        }
        if (leftType == rightType) {
            return leftType;
        }
        boolean leftIsWider = leftType.compareTo(rightType) > 0;
        NumberType wider = leftIsWider ? leftType : rightType;
        return wider.accepts(leftIsWider ? right : left) ? wider : null;
    }

    private boolean accepts(Object narrower) {
        if (this == UNSIGNED_LONG) {
            return narrower instanceof AmqpUnsigned || narrower instanceof Character;
        }
        return this != DECIMAL || !(narrower instanceof Float || narrower instanceof Double);
    }

    /** The 64 bits of an integer of any type. */
    static long asLong(Object integer) {
        if (integer instanceof Number number) {
            return number.longValue();
        }
        return integer instanceof AmqpUnsigned unsigned ? unsigned.value() : (Character) integer;
    }

    /** The number after promotion to this type, which is {@link #FLOAT} or {@link #DOUBLE}. */
    double asFloating(Object value) {
        Number number = value instanceof Number plain ? plain : asDecimal(value);
        return this == FLOAT ? (double) number.floatValue() : number.doubleValue();
    }

    /** An integer or decimal, exactly. */
    static BigDecimal asDecimal(Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal;
        }
        return of(value) == UNSIGNED_LONG
                ? new BigDecimal(Long.toUnsignedString(asLong(value)))
                : BigDecimal.valueOf(asLong(value));
    }

    /** Brings a decimal into .NET's range, which also keeps a value such as 1E+999999999 from being spelled out. */
    static BigDecimal bounded(BigDecimal value) {
        int digits = DECIMAL_PRECISION.getPrecision();
        long magnitude = (long) value.precision() - value.scale();
        if (value.signum() == 0 || magnitude < -digits) {
            return BigDecimal.ZERO;
        }
        if (magnitude > digits) {
            throw EvaluationException.overflow();
        }
        return value.round(DECIMAL_PRECISION);
    }
}
