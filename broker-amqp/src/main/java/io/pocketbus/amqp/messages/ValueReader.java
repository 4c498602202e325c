package io.pocketbus.amqp.messages;

import io.pocketbus.AmqpEncoded;
import io.pocketbus.AmqpSymbol;
import io.pocketbus.AmqpUnsigned;
import io.pocketbus.spi.Decimals;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.impl.ProtonByteArrayBufferAllocator;
import org.apache.qpid.protonj2.codec.CodecFactory;
import org.apache.qpid.protonj2.codec.DecodeException;
import org.apache.qpid.protonj2.codec.Decoder;
import org.apache.qpid.protonj2.codec.EncodingCodes;
import org.jspecify.annotations.Nullable;

/**
 * Reads AMQP values as the types that a message carries. protonj2 would turn a timestamp into a long (WIRE-32), so it
 * decodes only arrays. Malformed input is an {@link IllegalArgumentException}.
 */
public final class ValueReader {
    private static final int MAX_NESTING = 64;
    /** A value of one byte on the wire can take a hundred in the heap, so a transfer's size alone bounds too little. */
    private static final long MAX_VALUES =
            Math.max(300_000, Runtime.getRuntime().maxMemory() / 512);

    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    private ByteBuffer in = NOTHING;
    private long valuesInTransfer;

    /** Reads the sections of the message that a transfer holds. */
    public Sections readMessage(ByteBuffer transfer) {
        valuesInTransfer = 0;
        return readSections(transfer);
    }

    /** Reads the sections of a message that travels inside another. */
    public Sections readMessage(byte[] message) {
        return readSections(ByteBuffer.wrap(message));
    }

    /** Returns the fields of a described list, such as a performative or an outcome. */
    public Fields fieldsOf(AmqpEncoded described) {
        valuesInTransfer = 0;
        in = ByteBuffer.wrap(described.bytes());
        try {
            readDescriptor();
            return Fields.of(read(0));
        } catch (RuntimeException e) {
            throw malformed(e);
        }
    }

    /** Returns an array or a described value as protonj2 represents it. */
    public Object decode(AmqpEncoded value) {
        return decode(ProtonByteArrayBufferAllocator.wrapped(value.bytes()));
    }

    private Sections readSections(ByteBuffer message) {
        in = message;
        try {
            Sections sections = new Sections(in.remaining());
            while (in.hasRemaining()) {
                int section = Sections.codeOf(readDescriptor());
                sections.add(section, section == Sections.APPLICATION_PROPERTIES ? readEntries() : read(0));
            }
            return sections;
        } catch (RuntimeException e) {
            throw malformed(e);
        } finally {
            // Or an idle connection would keep its last message, however large.
            in = NOTHING;
        }
    }

    /** Reads a map as a list of its keys and values, for a caller that only goes through them. Null is an empty one. */
    private List<@Nullable Object> readEntries() {
        byte code = in.get();
        if (code != EncodingCodes.MAP8 && code != EncodingCodes.MAP32 && code != EncodingCodes.NULL) {
            throw new DecodeException("the application properties are not a map.");
        }
        return readList(code == EncodingCodes.NULL ? 0 : mapCount(code), 0);
    }

    private @Nullable Object readDescriptor() {
        if (in.get() != EncodingCodes.DESCRIBED_TYPE_INDICATOR) {
            throw new DecodeException("a described type was expected.");
        }
        return read(0);
    }

    private @Nullable Object read(int depth) {
        if (depth > MAX_NESTING) {
            throw new DecodeException("its values nest more than " + MAX_NESTING + " deep.");
        }
        if (++valuesInTransfer > MAX_VALUES) {
            throw new DecodeException("it has more than " + MAX_VALUES + " sections and values, which is all that the"
                    + " broker's heap has room for. Send its body as one data section.");
        }
        int start = in.position();
        byte code = in.get();
        return switch (code) {
            case EncodingCodes.NULL -> null;
            case EncodingCodes.BOOLEAN_TRUE -> true;
            case EncodingCodes.BOOLEAN_FALSE -> false;
            case EncodingCodes.BOOLEAN -> in.get() != 0;
            case EncodingCodes.BYTE -> in.get();
            case EncodingCodes.SHORT -> in.getShort();
            case EncodingCodes.SMALLINT -> (int) in.get();
            case EncodingCodes.INT -> in.getInt();
            case EncodingCodes.SMALLLONG -> (long) in.get();
            case EncodingCodes.LONG -> in.getLong();
            case EncodingCodes.FLOAT -> in.getFloat();
            case EncodingCodes.DOUBLE -> in.getDouble();
            case EncodingCodes.UBYTE -> new AmqpUnsigned(8, nextByte());
            case EncodingCodes.USHORT -> new AmqpUnsigned(16, in.getChar());
            case EncodingCodes.UINT0 -> new AmqpUnsigned(32, 0);
            case EncodingCodes.SMALLUINT -> new AmqpUnsigned(32, nextByte());
            case EncodingCodes.UINT -> new AmqpUnsigned(32, Integer.toUnsignedLong(in.getInt()));
            case EncodingCodes.ULONG0 -> new AmqpUnsigned(64, 0);
            case EncodingCodes.SMALLULONG -> new AmqpUnsigned(64, nextByte());
            case EncodingCodes.ULONG -> new AmqpUnsigned(64, in.getLong());
            case EncodingCodes.TIMESTAMP -> Instant.ofEpochMilli(in.getLong());
            case EncodingCodes.UUID -> new UUID(in.getLong(), in.getLong());
            case EncodingCodes.CHAR -> readCharacter(start);
            case EncodingCodes.DECIMAL32 -> readDecimal(start, 4);
            case EncodingCodes.DECIMAL64 -> readDecimal(start, 8);
            case EncodingCodes.DECIMAL128 -> readDecimal(start, 16);
            case EncodingCodes.STR8, EncodingCodes.STR32 -> readText(length(code));
            // A symbol should be ASCII, but Python and Go write a name such as a property's in UTF-8.
            case EncodingCodes.SYM8, EncodingCodes.SYM32 -> new AmqpSymbol(readText(length(code)));
            case EncodingCodes.VBIN8, EncodingCodes.VBIN32 -> bytesSince(skip(length(code)));
            case EncodingCodes.LIST0 -> new ArrayList<>();
            case EncodingCodes.LIST8, EncodingCodes.LIST32 -> readList(count(code), depth);
            case EncodingCodes.MAP8, EncodingCodes.MAP32 -> readMap(mapCount(code), depth);
            case EncodingCodes.ARRAY8, EncodingCodes.ARRAY32 -> readArray(start, length(code));
            case EncodingCodes.DESCRIBED_TYPE_INDICATOR -> readDescribed(start, depth);
            default ->
                throw new DecodeException(
                        "it has the unknown type code " + HexFormat.of().toHexDigits(code) + ".");
        };
    }

    private int nextByte() {
        return Byte.toUnsignedInt(in.get());
    }

    /** Reads a size or a count, which has four bytes if the type code has the bit 0x10, and otherwise one. */
    private int length(byte code) {
        int length = (code & 0x10) == 0 ? nextByte() : in.getInt();
        if (length < 0 || length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        return length;
    }

    /** A list or map states its size, and then how many values it has. */
    private int count(byte code) {
        length(code);
        return length(code);
    }

    private int mapCount(byte code) {
        int count = count(code);
        if (count % 2 != 0) {
            throw new DecodeException("a map has a key without a value.");
        }
        return count;
    }

    private String readText(int length) {
        String text = Fields.utf8(in.array(), in.arrayOffset() + skip(length), length);
        if (text == null) {
            throw new DecodeException("a string or a symbol, such as a content type or a name, is not UTF-8.");
        }
        return text;
    }

    private Object readCharacter(int start) {
        int codePoint = in.getInt();
        return Character.isBmpCodePoint(codePoint) ? (Object) (char) codePoint : new AmqpEncoded(bytesSince(start));
    }

    private Object readDecimal(int start, int width) {
        skip(width);
        return Decimals.decode(new AmqpEncoded(bytesSince(start)));
    }

    /** The count is the peer's claim, so nothing is allocated for it. */
    private List<@Nullable Object> readList(int count, int depth) {
        List<@Nullable Object> list = new ArrayList<>();
        while (list.size() < count) {
            list.add(read(depth + 1));
        }
        return list;
    }

    private Map<@Nullable Object, @Nullable Object> readMap(int count, int depth) {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        for (int i = 0; i < count; i += 2) {
            map.put(read(depth + 1), read(depth + 1));
        }
        return map;
    }

    /** Decodes only to check the array, which a receiver must be able to read. */
    private AmqpEncoded readArray(int start, int size) {
        skip(size);
        byte[] array = bytesSince(start);
        ProtonBuffer unread = ProtonByteArrayBufferAllocator.wrapped(array);
        decode(unread);
        if (unread.isReadable()) {
            throw new DecodeException("an array is shorter than its stated size.");
        }
        return new AmqpEncoded(array);
    }

    private Object readDescribed(int start, int depth) {
        Object known = DotNet.fromDescribed(read(depth + 1), read(depth + 1));
        return known != null ? known : new AmqpEncoded(bytesSince(start));
    }

    /** Moves past that many bytes, and returns where they start. */
    private int skip(int length) {
        if (length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        int start = in.position();
        in.position(start + length);
        return start;
    }

    private byte[] bytesSince(int start) {
        return Arrays.copyOfRange(in.array(), in.arrayOffset() + start, in.arrayOffset() + in.position());
    }

    private static Object decode(ProtonBuffer value) {
        Decoder decoder = CodecFactory.getDefaultDecoder();
        return decoder.readObject(value, decoder.newDecoderState());
    }

    private static IllegalArgumentException malformed(RuntimeException cause) {
        boolean explains = cause instanceof DecodeException || cause instanceof IllegalArgumentException;
        String reason = explains ? cause.getMessage() : "it is cut short, or has an array that cannot be read.";
        return new IllegalArgumentException("The message is not valid AMQP: " + reason, cause);
    }
}
