package io.pocketbus.azure.messages;

import io.pocketbus.AmqpEncoded;
import io.pocketbus.AmqpSymbol;
import io.pocketbus.AmqpUnsigned;
import io.pocketbus.spi.Decimals;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.Decimal128;
import org.apache.qpid.proton.amqp.Decimal32;
import org.apache.qpid.proton.amqp.Decimal64;
import org.apache.qpid.proton.amqp.DescribedType;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.UnknownDescribedType;
import org.apache.qpid.proton.amqp.UnsignedByte;
import org.apache.qpid.proton.amqp.UnsignedInteger;
import org.apache.qpid.proton.amqp.UnsignedLong;
import org.apache.qpid.proton.amqp.UnsignedShort;
import org.apache.qpid.proton.codec.DecoderImpl;
import org.apache.qpid.proton.codec.DroppingWritableBuffer;
import org.apache.qpid.proton.codec.EncoderImpl;
import org.jspecify.annotations.Nullable;

/** Translates values between Pocketbus's types and those of Proton-J, which the SDK passes through. */
public final class Values {
    private static final long TICKS_PER_SECOND = 10_000_000;
    private static final long NANOS_PER_TICK = 100;
    private static final long SECONDS_BEFORE_1970 = 62_135_596_800L;

    private Values() {}

    /** Translates the properties that a settlement changes, where the SDK does not describe .NET's types itself. */
    public static Map<String, @Nullable Object> toModify(Map<String, ? extends @Nullable Object> properties) {
        return map(properties, value -> describe(toSdk(value)));
    }

    static Map<String, @Nullable Object> map(
            Map<String, ? extends @Nullable Object> values, Function<@Nullable Object, @Nullable Object> translation) {
        Map<String, @Nullable Object> translated = new LinkedHashMap<>();
        values.forEach((name, value) -> translated.put(name, translation.apply(value)));
        return translated;
    }

    static @Nullable Object toSdk(@Nullable Object value) {
        if (value instanceof Instant instant) {
            return Date.from(instant);
        } else if (value instanceof byte[] bytes) {
            return new Binary(bytes);
        } else if (value instanceof AmqpSymbol symbol) {
            return Symbol.valueOf(symbol.value());
        } else if (value instanceof AmqpUnsigned number) {
            return unsigned(number);
        } else if (value instanceof BigDecimal decimal) {
            return decode(Decimals.encode(decimal));
        } else if (value instanceof AmqpEncoded encoded) {
            return decode(encoded);
        }
        return mapItems(value, Values::toSdk);
    }

    static @Nullable Object fromSdk(@Nullable Object value) {
        if (value instanceof Date date) {
            return date.toInstant();
        } else if (value instanceof Binary binary) {
            int start = binary.getArrayOffset();
            return Arrays.copyOfRange(binary.getArray(), start, start + binary.getLength());
        } else if (value instanceof Symbol symbol) {
            return new AmqpSymbol(symbol.toString());
        } else if (value instanceof UnsignedByte number) {
            return new AmqpUnsigned(Byte.SIZE, number.longValue());
        } else if (value instanceof UnsignedShort number) {
            return new AmqpUnsigned(Short.SIZE, number.longValue());
        } else if (value instanceof UnsignedInteger number) {
            return new AmqpUnsigned(Integer.SIZE, number.longValue());
        } else if (value instanceof UnsignedLong number) {
            return new AmqpUnsigned(Long.SIZE, number.longValue());
        } else if (value instanceof Decimal32 || value instanceof Decimal64 || value instanceof Decimal128) {
            return Decimals.decode(encode(value));
        } else if (value instanceof DescribedType
                || (value != null && value.getClass().isArray())) {
            return encode(value);
        }
        return mapItems(value, Values::fromSdk);
    }

    /** Gives text for what no application property can hold, so that another client's message can still be received. */
    static @Nullable Object propertyFromSdk(@Nullable Object value) {
        Object translated = fromSdk(value);
        if (translated instanceof AmqpEncoded encoded) {
            translated = encoded.bytes();
        }
        if (translated instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        }
        return translated instanceof List || translated instanceof Map ? translated.toString() : translated;
    }

    static List<@Nullable Object> mapList(List<?> list, Function<@Nullable Object, @Nullable Object> translation) {
        List<@Nullable Object> translated = new ArrayList<>(list.size());
        list.forEach(item -> translated.add(translation.apply(item)));
        return translated;
    }

    private static @Nullable Object mapItems(
            @Nullable Object value, Function<@Nullable Object, @Nullable Object> translation) {
        if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> translated = new LinkedHashMap<>();
            map.forEach((key, item) -> translated.put(translation.apply(key), translation.apply(item)));
            return translated;
        }
        return value instanceof List<?> list ? mapList(list, translation) : value;
    }

    private static Object unsigned(AmqpUnsigned number) {
        return switch (number.bits()) {
            case Byte.SIZE -> UnsignedByte.valueOf((byte) number.value());
            case Short.SIZE -> UnsignedShort.valueOf((short) number.value());
            case Integer.SIZE -> UnsignedInteger.valueOf(number.value());
            default -> UnsignedLong.valueOf(number.value());
        };
    }

    private static @Nullable Object describe(@Nullable Object value) {
        if (value instanceof URI uri) {
            return described("uri", uri.toString());
        } else if (value instanceof Duration duration) {
            return described("timespan", ticks(duration));
        } else if (value instanceof OffsetDateTime time) {
            Duration since1970 = Duration.between(Instant.EPOCH, time.toInstant());
            return described("datetime-offset", ticks(since1970.plusSeconds(SECONDS_BEFORE_1970)));
        }
        return value;
    }

    private static DescribedType described(String type, Object value) {
        return new UnknownDescribedType(Symbol.valueOf("com.microsoft:" + type), value);
    }

    private static long ticks(Duration duration) {
        return duration.toSeconds() * TICKS_PER_SECOND + duration.toNanosPart() / NANOS_PER_TICK;
    }

    private static AmqpEncoded encode(Object value) {
        EncoderImpl encoder = new EncoderImpl(new DecoderImpl());
        DroppingWritableBuffer counter = new DroppingWritableBuffer();
        encoder.setByteBuffer(counter);
        encoder.writeObject(value);
        ByteBuffer bytes = ByteBuffer.allocate(counter.position());
        encoder.setByteBuffer(bytes);
        encoder.writeObject(value);
        return new AmqpEncoded(bytes.array());
    }

    private static @Nullable Object decode(AmqpEncoded encoded) {
        DecoderImpl decoder = new DecoderImpl();
        // An encoder's constructor is what teaches the decoder AMQP's types.
        var unused = new EncoderImpl(decoder);
        decoder.setByteBuffer(ByteBuffer.wrap(encoded.bytes()));
        Object value = decoder.readObject();
        if (value == null || !value.getClass().isArray() || value instanceof Object[]) {
            return value;
        }
        // Inside a list or map, Proton-J can write only arrays of objects.
        Class<?> box = MethodType.methodType(value.getClass().getComponentType())
                .wrap()
                .returnType();
        Object[] boxed = (Object[]) Array.newInstance(box, Array.getLength(value));
        Arrays.setAll(boxed, i -> Array.get(value, i));
        return boxed;
    }
}
