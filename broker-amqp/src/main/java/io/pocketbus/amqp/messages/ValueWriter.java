package io.pocketbus.amqp.messages;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.AmqpEncoded;
import io.pocketbus.AmqpSymbol;
import io.pocketbus.AmqpUnsigned;
import io.pocketbus.spi.Decimals;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.ProtonBufferAllocator;
import org.apache.qpid.protonj2.codec.CodecFactory;
import org.apache.qpid.protonj2.codec.Encoder;
import org.apache.qpid.protonj2.codec.EncoderState;
import org.apache.qpid.protonj2.codec.EncodingCodes;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.jspecify.annotations.Nullable;

/**
 * Writes the types that a message carries as AMQP values. protonj2 encodes the scalars and arrays; lists and maps are
 * walked here, because its own walk drops a zero delivery count and fails on a null in a list (WIRE-35).
 */
final class ValueWriter {
    private static final Encoder ENCODER = CodecFactory.getDefaultEncoder();

    private final EncoderState state = ENCODER.newEncoderState();
    private final ProtonBuffer out;

    ValueWriter(int expectedBytes) {
        out = ProtonBufferAllocator.defaultAllocator().allocate(expectedBytes);
    }

    ProtonBuffer result() {
        return out;
    }

    void writeDescribed(long code, @Nullable Object value) {
        writeDescriptor(code);
        write(value);
    }

    void writeDescribed(long code, List<?> list) {
        writeDescriptor(code);
        writeList(list);
    }

    void writeDescribed(long code, Map<?, ?> map) {
        writeDescriptor(code);
        writeMap(map);
    }

    private void writeDescriptor(long code) {
        out.writeByte(EncodingCodes.DESCRIBED_TYPE_INDICATOR);
        ENCODER.writeUnsignedLong(out, state, code);
    }

    /** The common classes come first, because finding that a value is not a List or a Map is slow. */
    private void write(@Nullable Object value) {
        if (value == null) {
            ENCODER.writeNull(out, state);
        } else if (value instanceof String text) {
            ENCODER.writeString(out, state, text);
        } else if (value instanceof Symbol symbol) {
            ENCODER.writeSymbol(out, state, symbol);
        } else if (value instanceof Long number) {
            ENCODER.writeLong(out, state, number);
        } else if (value instanceof Integer number) {
            ENCODER.writeInteger(out, state, number);
        } else if (value instanceof Boolean truth) {
            ENCODER.writeBoolean(out, state, truth);
        } else if (value instanceof UUID id) {
            ENCODER.writeUUID(out, state, id);
        } else if (value instanceof Instant time) {
            ENCODER.writeTimestamp(out, state, epochMillis(time));
        } else if (value instanceof byte[] bytes) {
            ENCODER.writeBinary(out, state, bytes);
        } else if (value instanceof AmqpUnsigned unsigned) {
            writeUnsigned(unsigned);
        } else if (value instanceof List<?> list) {
            writeList(list);
        } else if (value instanceof Map<?, ?> map) {
            writeMap(map);
        } else {
            writeRarer(value);
        }
    }

    private void writeRarer(Object value) {
        if (value instanceof ProtonBuffer bytes) {
            ENCODER.writeBinary(out, state, bytes);
        } else if (value instanceof AmqpSymbol symbol) {
            byte[] text = symbol.value().getBytes(UTF_8);
            out.writeByte(EncodingCodes.SYM32).writeInt(text.length).writeBytes(text);
        } else if (value instanceof AmqpEncoded encoded) {
            out.writeBytes(encoded.bytes());
        } else if (value instanceof Described described) {
            writeDescribed(described.code(), described.value());
        } else if (value instanceof BigDecimal decimal) {
            out.writeBytes(Decimals.encode(decimal).bytes());
        } else if (value instanceof Duration duration) {
            writeNamed(DotNet.TIME_SPAN, DotNet.ticks(duration));
        } else if (value instanceof OffsetDateTime time) {
            writeNamed(DotNet.DATE_TIME_OFFSET, DotNet.ticks(time.toInstant()));
        } else if (value instanceof URI uri) {
            writeNamed(DotNet.URI_TYPE, uri.toString());
        } else {
            ENCODER.writeObject(out, state, value);
        }
    }

    private void writeNamed(String descriptor, Object value) {
        out.writeByte(EncodingCodes.DESCRIBED_TYPE_INDICATOR);
        ENCODER.writeSymbol(out, state, descriptor);
        write(value);
    }

    private void writeUnsigned(AmqpUnsigned number) {
        switch (number.bits()) {
            case 8 -> ENCODER.writeUnsignedByte(out, state, (byte) number.value());
            case 16 -> ENCODER.writeUnsignedShort(out, state, (short) number.value());
            case 32 -> ENCODER.writeUnsignedInteger(out, state, number.value());
            default -> ENCODER.writeUnsignedLong(out, state, UnsignedLong.valueOf(number.value()));
        }
    }

    private void writeList(List<?> list) {
        int sizeAt = beginCompound(EncodingCodes.LIST32, list.size());
        for (Object item : list) {
            write(item);
        }
        endCompound(sizeAt);
    }

    private void writeMap(Map<?, ?> map) {
        int sizeAt = beginCompound(EncodingCodes.MAP32, 2 * map.size());
        map.forEach((key, value) -> {
            write(key);
            write(value);
        });
        endCompound(sizeAt);
    }

    private int beginCompound(byte code, int count) {
        int sizeAt = out.writeByte(code).getWriteOffset();
        out.writeInt(0).writeInt(count);
        return sizeAt;
    }

    private void endCompound(int sizeAt) {
        out.setInt(sizeAt, out.getWriteOffset() - sizeAt - Integer.BYTES);
    }

    private static long epochMillis(Instant time) {
        try {
            return time.toEpochMilli();
        } catch (ArithmeticException tooFar) {
            return time.getEpochSecond() < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
        }
    }
}
