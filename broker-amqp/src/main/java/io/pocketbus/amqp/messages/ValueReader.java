package io.pocketbus.amqp.messages;

import io.pocketbus.AmqpEncoded;
import io.pocketbus.AmqpSymbol;
import io.pocketbus.AmqpUnsigned;
import io.pocketbus.spi.Decimals;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.ProtonBufferUtils;
import org.apache.qpid.protonj2.buffer.impl.ProtonByteArrayBufferAllocator;
import org.apache.qpid.protonj2.codec.CodecFactory;
import org.apache.qpid.protonj2.codec.DecodeException;
import org.apache.qpid.protonj2.codec.Decoder;
import org.apache.qpid.protonj2.codec.DecoderState;
import org.apache.qpid.protonj2.codec.EncodingCodes;
import org.apache.qpid.protonj2.codec.decoders.primitives.BinaryTypeDecoder;
import org.apache.qpid.protonj2.codec.decoders.primitives.ListTypeDecoder;
import org.apache.qpid.protonj2.codec.decoders.primitives.MapTypeDecoder;
import org.jspecify.annotations.Nullable;

/**
 * Reads AMQP values as the types that a message carries. protonj2 decodes the scalars; lists and maps are walked here,
 * because its own walk turns a timestamp into a long (WIRE-32). Malformed input is an {@link
 * IllegalArgumentException}.
 */
public final class ValueReader {
    private static final int MAX_NESTING = 64;
    /** A value of one byte on the wire can take a hundred in the heap, so a transfer's size alone bounds too little. */
    private static final long MAX_VALUES =
            Math.max(300_000, Runtime.getRuntime().maxMemory() / 512);

    private static final Decoder DECODER = CodecFactory.getDefaultDecoder();

    private final DecoderState state = DECODER.newDecoderState();
    private ProtonBuffer in = ProtonByteArrayBufferAllocator.wrapped(new byte[0]);
    private long valuesInTransfer;

    /** Reads the sections of the message that a transfer holds. */
    public Sections readMessage(ProtonBuffer transfer) {
        valuesInTransfer = 0;
        return readSections(transfer);
    }

    private Sections readSections(ProtonBuffer message) {
        in = message;
        try {
            Sections sections = new Sections(in.getReadableBytes());
            while (in.isReadable()) {
                sections.add(readDescriptor(), read(0));
            }
            return sections;
        } catch (RuntimeException e) {
            throw malformed(e);
        }
    }

    /** Reads the sections of a message that travels inside another. */
    public Sections readMessage(byte[] message) {
        return readSections(wrap(message));
    }

    /** Returns the fields of a described list, such as a performative or an outcome. */
    public Fields fieldsOf(AmqpEncoded described) {
        valuesInTransfer = 0;
        in = wrap(described.bytes());
        try {
            readDescriptor();
            return Fields.of(read(0));
        } catch (RuntimeException e) {
            throw malformed(e);
        }
    }

    /** Returns an array or a described value as protonj2 represents it. */
    public Object decode(AmqpEncoded value) {
        return DECODER.readObject(wrap(value.bytes()), state.reset());
    }

    private @Nullable Object readDescriptor() {
        if (in.readByte() != EncodingCodes.DESCRIBED_TYPE_INDICATOR) {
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
        int start = in.getReadOffset();
        return switch (in.getByte(start)) {
            case EncodingCodes.STR8, EncodingCodes.STR32 -> DECODER.readString(in, state);
            case EncodingCodes.SYM8, EncodingCodes.SYM32 -> readSymbol();
            case EncodingCodes.VBIN8, EncodingCodes.VBIN32 ->
                ((BinaryTypeDecoder) DECODER.readNextTypeDecoder(in, state)).readValueAsArray(in, state);
            case EncodingCodes.TIMESTAMP -> Instant.ofEpochMilli(DECODER.readTimestamp(in, state, 0));
            case EncodingCodes.UBYTE -> unsigned(8);
            case EncodingCodes.USHORT -> unsigned(16);
            case EncodingCodes.UINT0, EncodingCodes.SMALLUINT, EncodingCodes.UINT -> unsigned(32);
            case EncodingCodes.ULONG0, EncodingCodes.SMALLULONG, EncodingCodes.ULONG -> unsigned(64);
            case EncodingCodes.CHAR -> readCharacter(start);
            case EncodingCodes.DECIMAL32, EncodingCodes.DECIMAL64, EncodingCodes.DECIMAL128 ->
                Decimals.decode(readEncoded(start));
            case EncodingCodes.LIST0, EncodingCodes.LIST8, EncodingCodes.LIST32 -> readList(depth);
            case EncodingCodes.MAP8, EncodingCodes.MAP32 -> readMap(depth);
            case EncodingCodes.ARRAY8, EncodingCodes.ARRAY32 -> readEncoded(start);
            case EncodingCodes.DESCRIBED_TYPE_INDICATOR -> readDescribed(start, depth);
            default -> DECODER.readObject(in, state);
        };
    }

    /** A symbol should be ASCII, but Python and Go write a name such as a property's in UTF-8. */
    private AmqpSymbol readSymbol() {
        String text = Fields.utf8(
                ProtonBufferUtils.toByteArray(DECODER.readSymbol(in, state).toASCII()));
        if (text == null) {
            throw new DecodeException("a symbol, such as a content type or an annotation's name, is not ASCII.");
        }
        return new AmqpSymbol(text);
    }

    private AmqpUnsigned unsigned(int bits) {
        return new AmqpUnsigned(bits, ((Number) DECODER.readObject(in, state)).longValue());
    }

    private Object readCharacter(int start) {
        return Character.isBmpCodePoint(in.getInt(start + 1)) ? DECODER.readCharacter(in, state) : readEncoded(start);
    }

    private List<@Nullable Object> readList(int depth) {
        ListTypeDecoder type = (ListTypeDecoder) DECODER.readNextTypeDecoder(in, state);
        type.readSize(in, state);
        // The count is the peer's claim, so nothing is allocated for it: a false one runs into the end of the input.
        List<@Nullable Object> list = new ArrayList<>();
        for (int left = type.readCount(in, state); left != 0; left--) {
            list.add(read(depth + 1));
        }
        return list;
    }

    private Map<@Nullable Object, @Nullable Object> readMap(int depth) {
        MapTypeDecoder type = (MapTypeDecoder) DECODER.readNextTypeDecoder(in, state);
        type.readSize(in, state);
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        for (int left = type.readCount(in, state); left != 0; left -= 2) {
            map.put(read(depth + 1), read(depth + 1));
        }
        return map;
    }

    private Object readDescribed(int start, int depth) {
        in.advanceReadOffset(1);
        Object known = DotNet.fromDescribed(read(depth + 1), read(depth + 1));
        return known != null ? known : encodedSince(start);
    }

    /** Decodes only to check the value, which a receiver must be able to read. */
    private AmqpEncoded readEncoded(int start) {
        DECODER.readObject(in, state.reset());
        return encodedSince(start);
    }

    private AmqpEncoded encodedSince(int start) {
        byte[] bytes = new byte[in.getReadOffset() - start];
        in.copyInto(start, bytes, 0, bytes.length);
        return new AmqpEncoded(bytes);
    }

    private static ProtonBuffer wrap(byte[] bytes) {
        return ProtonByteArrayBufferAllocator.wrapped(bytes).convertToReadOnly();
    }

    private static IllegalArgumentException malformed(RuntimeException cause) {
        // protonj2 meets some damage with exceptions that would tell the sender nothing.
        boolean explains = cause instanceof DecodeException || cause instanceof IllegalArgumentException;
        String reason = explains ? cause.getMessage() : "it is cut short or has an unknown type code.";
        return new IllegalArgumentException("The message is not valid AMQP: " + reason, cause);
    }
}
