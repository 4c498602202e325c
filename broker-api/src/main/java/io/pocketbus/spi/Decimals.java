package io.pocketbus.spi;

import io.pocketbus.AmqpEncoded;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.nio.ByteBuffer;

/** IEEE 754 decimals with a binary significand, which is how .NET's decimal travels. AMQP libraries only carry the bits. */
public final class Decimals {
    private static final Format DECIMAL32 = new Format(32, 8, 101);
    private static final Format DECIMAL64 = new Format(64, 10, 398);
    private static final Format DECIMAL128 = new Format(128, 14, 6176);
    private static final byte DECIMAL128_CODE = (byte) 0x94;
    private static final int MAX_BIASED_EXPONENT = 12_287;

    private Decimals() {}

    /** Returns a {@link BigDecimal}, or the encoding itself for infinity and NaN. */
    public static Object decode(AmqpEncoded encoded) {
        int width = encoded.length() - 1;
        Format format = width == 4 ? DECIMAL32 : width == 8 ? DECIMAL64 : DECIMAL128;
        BigInteger bits = new BigInteger(1, encoded.bytes(), 1, width);
        int combination = bits.shiftRight(format.bits - 5).intValue() & 0b1111;
        if (combination == 0b1111) {
            return encoded;
        }
        // After the bits 11 the exponent starts two bits later, and the significand has an implied prefix of 100.
        boolean large = combination >= 0b1100;
        int significandBits = format.significandBits() - (large ? 2 : 0);
        int exponent =
                lowBits(bits.shiftRight(significandBits), format.exponentBits).intValue() - format.bias;
        BigInteger significand = lowBits(bits, significandBits);
        BigDecimal value = new BigDecimal(large ? significand.setBit(significandBits + 2) : significand, -exponent);
        return bits.testBit(format.bits - 1) ? value.negate() : value;
    }

    /** Rounds to 34 digits. A magnitude beyond the format becomes infinity or zero. */
    public static AmqpEncoded encode(BigDecimal value) {
        long sign = value.signum() < 0 ? Long.MIN_VALUE : 0;
        BigDecimal rounded = value.round(MathContext.DECIMAL128);
        long exponent = (long) DECIMAL128.bias - rounded.scale();
        if (exponent < 0 || exponent > MAX_BIASED_EXPONENT) {
            return decimal128(exponent < 0 || value.signum() == 0 ? sign : sign | (0b11110L << 58), 0);
        }
        BigInteger bits =
                rounded.unscaledValue().abs().or(BigInteger.valueOf(exponent).shiftLeft(DECIMAL128.significandBits()));
        return decimal128(sign | bits.shiftRight(64).longValue(), bits.longValue());
    }

    private static AmqpEncoded decimal128(long high, long low) {
        return new AmqpEncoded(ByteBuffer.allocate(1 + 2 * Long.BYTES)
                .put(DECIMAL128_CODE)
                .putLong(high)
                .putLong(low)
                .array());
    }

    private static BigInteger lowBits(BigInteger value, int count) {
        return value.and(BigInteger.ONE.shiftLeft(count).subtract(BigInteger.ONE));
    }

    private record Format(int bits, int exponentBits, int bias) {
        int significandBits() {
            return bits - 1 - exponentBits;
        }
    }
}
