package io.pocketbus.amqp.messages;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.AmqpEncoded;
import io.pocketbus.AmqpSymbol;
import io.pocketbus.AmqpUnsigned;
import io.pocketbus.spi.Decimals;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.ProtonBufferAllocator;
import org.apache.qpid.protonj2.buffer.ProtonBufferUtils;
import org.apache.qpid.protonj2.codec.CodecFactory;
import org.apache.qpid.protonj2.codec.Encoder;
import org.apache.qpid.protonj2.codec.EncodingCodes;
import org.jspecify.annotations.Nullable;

/**
 * Writes AMQP values, one after the other. Lists, maps and the types that every message has are written here, because
 * protonj2 leaves out fields that clients need (WIRE-35, WIRE-36). It encodes the rest.
 */
public final class ValueWriter {
    private static final int LARGEST_BYTE = 0xFF;
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    private byte[] bytes;
    private int size;
    /** How many values the innermost open list or map has so far. */
    private int count;

    /** Starts with room for that many bytes, and grows as needed. */
    public ValueWriter(int expectedBytes) {
        bytes = new byte[expectedBytes];
    }

    /** Starts again, and writes over the last {@link #result}. */
    public ValueWriter clear() {
        size = 0;
        return this;
    }

    /** Returns all that has been written. */
    public ByteBuffer result() {
        return ByteBuffer.wrap(bytes, 0, size);
    }

    /** Gives the next value a numeric descriptor. */
    public ValueWriter described(long code) {
        return descriptor().unsigned(64, code).uncounted();
    }

    /** Opens a list. What is written until its {@link #end} goes into it. */
    public Compound beginList() {
        return begin(EncodingCodes.LIST32);
    }

    /** Opens a map. Keys and values take turns until its {@link #end}. */
    public Compound beginMap() {
        return begin(EncodingCodes.MAP32);
    }

    /** Closes the innermost open list or map. */
    public ValueWriter end(Compound compound) {
        putInt(compound.start - 2 * Integer.BYTES, size - compound.start + Integer.BYTES);
        putInt(compound.start - Integer.BYTES, count);
        count = compound.outerCount;
        return this;
    }

    /** Writes null. */
    public ValueWriter none() {
        return code(EncodingCodes.NULL, 0);
    }

    /** Writes a boolean. */
    public ValueWriter bool(boolean value) {
        return code(value ? EncodingCodes.BOOLEAN_TRUE : EncodingCodes.BOOLEAN_FALSE, 0);
    }

    /** Writes an unsigned integer of 32 bits. */
    public ValueWriter uint(int value) {
        return value >>> 8 == 0 ? oneByte(EncodingCodes.SMALLUINT, value) : fourBytes(EncodingCodes.UINT, value);
    }

    private ValueWriter int64(long value) {
        return value == (byte) value
                ? oneByte(EncodingCodes.SMALLLONG, (int) value)
                : eightBytes(EncodingCodes.LONG, value);
    }

    /** Writes a string, or null. */
    public ValueWriter string(@Nullable String text) {
        return text == null ? none() : sized(EncodingCodes.STR8, EncodingCodes.STR32, text.getBytes(UTF_8));
    }

    /** Writes a symbol, or null. One that is not ASCII goes back in UTF-8, as Python and Go send it. */
    public ValueWriter symbol(@Nullable String text) {
        return text == null ? none() : symbol(text.getBytes(UTF_8));
    }

    ValueWriter symbol(byte[] text) {
        return sized(EncodingCodes.SYM8, EncodingCodes.SYM32, text);
    }

    /** Writes a binary, or null. */
    public ValueWriter binary(byte @Nullable [] value) {
        return value == null ? none() : sized(EncodingCodes.VBIN8, EncodingCodes.VBIN32, value);
    }

    /** Writes a timestamp, or null. */
    public ValueWriter timestamp(@Nullable Instant time) {
        return time == null ? none() : eightBytes(EncodingCodes.TIMESTAMP, epochMillis(time));
    }

    private ValueWriter uuid(UUID id) {
        code(EncodingCodes.UUID, 2 * Long.BYTES);
        return appendLong(id.getMostSignificantBits()).appendLong(id.getLeastSignificantBits());
    }

    /** Writes a value of any type. The common classes come first, since ruling out an interface is slow. */
    public ValueWriter value(@Nullable Object value) {
        if (value == null) {
            return none();
        } else if (value instanceof String text) {
            return string(text);
        } else if (value instanceof Integer number) {
            int n = number;
            return n == (byte) n ? oneByte(EncodingCodes.SMALLINT, n) : fourBytes(EncodingCodes.INT, n);
        } else if (value instanceof Long number) {
            return int64(number);
        } else if (value instanceof Boolean truth) {
            return bool(truth);
        } else if (value instanceof Double number) {
            return eightBytes(EncodingCodes.DOUBLE, Double.doubleToRawLongBits(number));
        } else if (value instanceof UUID id) {
            return uuid(id);
        } else if (value instanceof Instant time) {
            return timestamp(time);
        }
        return rarerValue(value);
    }

    private ValueWriter rarerValue(Object value) {
        if (value instanceof byte[] binary) {
            return binary(binary);
        } else if (value instanceof ByteBuffer message) {
            byte[] whole = new byte[message.remaining()];
            message.get(message.position(), whole);
            return binary(whole);
        } else if (value instanceof AmqpUnsigned unsigned) {
            return unsigned(unsigned.bits(), unsigned.value());
        } else if (value instanceof AmqpSymbol symbol) {
            return symbol(symbol.value());
        } else if (value instanceof AmqpEncoded encoded) {
            return encoded(encoded.bytes());
        } else if (value instanceof Described described) {
            return described(described.code()).value(described.value());
        } else if (value instanceof BigDecimal decimal) {
            return encoded(Decimals.encode(decimal).bytes());
        } else if (value instanceof Duration duration) {
            return named(DotNet.TIME_SPAN).int64(DotNet.ticks(duration));
        } else if (value instanceof OffsetDateTime time) {
            return named(DotNet.DATE_TIME_OFFSET).int64(DotNet.ticks(time.toInstant()));
        } else if (value instanceof URI uri) {
            return named(DotNet.URI_TYPE).string(uri.toString());
        } else if (value instanceof List<?> list) {
            Compound items = beginList();
            list.forEach(this::value);
            return end(items);
        } else if (value instanceof Map<?, ?> map) {
            Compound entries = beginMap();
            map.forEach((key, item) -> value(key).value(item));
            return end(entries);
        }
        Encoder encoder = CodecFactory.getDefaultEncoder();
        ProtonBuffer out = ProtonBufferAllocator.defaultAllocator().allocate();
        encoder.writeObject(out, encoder.newEncoderState(), value);
        return encoded(ProtonBufferUtils.toByteArray(out));
    }

    private ValueWriter unsigned(int bits, long value) {
        return switch (bits) {
            case 8 -> oneByte(EncodingCodes.UBYTE, (int) value);
            case 16 -> encoded(new byte[] {EncodingCodes.USHORT, (byte) (value >> 8), (byte) value});
            case 32 -> uint((int) value);
            default ->
                value >>> 8 == 0
                        ? oneByte(EncodingCodes.SMALLULONG, (int) value)
                        : eightBytes(EncodingCodes.ULONG, value);
        };
    }

    private ValueWriter named(String name) {
        return descriptor().symbol(name).uncounted();
    }

    private ValueWriter descriptor() {
        return code(EncodingCodes.DESCRIBED_TYPE_INDICATOR, 0).uncounted();
    }

    /** A descriptor and what it describes count as one value. */
    private ValueWriter uncounted() {
        count--;
        return this;
    }

    private Compound begin(byte code) {
        eightBytes(code, 0);
        Compound compound = new Compound(size, count);
        count = 0;
        return compound;
    }

    private ValueWriter sized(byte shortCode, byte longCode, byte[] content) {
        return (content.length <= LARGEST_BYTE
                        ? oneByte(shortCode, content.length)
                        : fourBytes(longCode, content.length))
                .append(content);
    }

    private ValueWriter encoded(byte[] value) {
        count++;
        return append(value);
    }

    private ValueWriter oneByte(byte code, int value) {
        code(code, 1).bytes[size++] = (byte) value;
        return this;
    }

    private ValueWriter fourBytes(byte code, int value) {
        return code(code, Integer.BYTES).appendInt(value);
    }

    private ValueWriter eightBytes(byte code, long value) {
        return code(code, Long.BYTES).appendLong(value);
    }

    /** Starts a value, and makes room for the bytes that follow its type code. */
    private ValueWriter code(byte code, int following) {
        makeRoom(1 + following);
        bytes[size++] = code;
        count++;
        return this;
    }

    private ValueWriter append(byte[] content) {
        makeRoom(content.length);
        System.arraycopy(content, 0, bytes, size, content.length);
        size += content.length;
        return this;
    }

    private ValueWriter appendLong(long value) {
        return appendInt((int) (value >> 32)).appendInt((int) value);
    }

    private ValueWriter appendInt(int value) {
        putInt(size, value);
        size += Integer.BYTES;
        return this;
    }

    private void putInt(int at, int value) {
        INT.set(bytes, at, value);
    }

    private void makeRoom(int needed) {
        if (needed > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, size + needed + size / 2);
        }
    }

    private static long epochMillis(Instant time) {
        try {
            return time.toEpochMilli();
        } catch (ArithmeticException tooFar) {
            return time.getEpochSecond() < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
        }
    }

    /**
     * An open list or map.
     *
     * @param start where its first value goes, behind its size and count
     * @param outerCount the count of the one that it lies in
     */
    public record Compound(int start, int outerCount) {}
}
