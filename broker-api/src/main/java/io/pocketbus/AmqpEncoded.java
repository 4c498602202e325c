package io.pocketbus;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An AMQP value that has no Java counterpart, such as an array or a described type, carried in its wire encoding. */
public final class AmqpEncoded {
    private final byte[] bytes;

    /** Copies the encoding of one value. */
    public AmqpEncoded(byte[] bytes) {
        this.bytes = bytes.clone();
    }

    /** Returns a copy of the encoding. */
    public byte[] bytes() {
        return bytes.clone();
    }

    /** Returns the length of the encoding. */
    public int length() {
        return bytes.length;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof AmqpEncoded that && Arrays.equals(bytes, that.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    @Override
    public String toString() {
        return "AmqpEncoded[" + bytes.length + " bytes]";
    }
}
