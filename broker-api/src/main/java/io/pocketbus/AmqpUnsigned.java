package io.pocketbus;

/**
 * An unsigned integer, as other languages send them.
 *
 * @param bits the width: 8, 16, 32 or 64
 * @param value the number; with 64 bits it is read as {@link Long#toUnsignedString(long)} reads it
 */
public record AmqpUnsigned(int bits, long value) {
    /** Checks that the value fits the width. */
    public AmqpUnsigned {
        if (bits != 8 && bits != 16 && bits != 32 && bits != 64) {
            throw new IllegalArgumentException("bits must be 8, 16, 32 or 64, but was " + bits + ".");
        }
        if (bits < 64 && value >>> bits != 0) {
            throw new IllegalArgumentException(value + " does not fit " + bits + " unsigned bits.");
        }
    }

    @Override
    public String toString() {
        return Long.toUnsignedString(value);
    }
}
