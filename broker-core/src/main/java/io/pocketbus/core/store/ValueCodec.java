package io.pocketbus.core.store;

import io.pocketbus.AmqpEncoded;
import io.pocketbus.AmqpSymbol;
import io.pocketbus.AmqpUnsigned;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Any value that a message or a rule can hold, as a tag and then the value. The tag of null is 0. */
final class ValueCodec {
    private record Type<T>(Class<T> type, BiConsumer<Output, T> writer, Function<Input, T> reader) {
        void write(Output out, Object value) {
            writer.accept(out, type.cast(value));
        }
    }

    /** A type's place here, counted from 1, is its tag on disk. So new ones go last. */
    private static final List<Type<?>> TYPES = List.of(
            new Type<>(String.class, Output::text, Input::text),
            new Type<>(Integer.class, (out, it) -> out.signed(it), in -> (int) in.signed()),
            new Type<>(Long.class, Output::signed, Input::signed),
            new Type<>(Boolean.class, Output::flag, Input::flag),
            new Type<>(
                    Double.class,
                    (out, it) -> out.number(Double.doubleToRawLongBits(it)),
                    in -> Double.longBitsToDouble(in.number())),
            new Type<>(
                    Float.class,
                    (out, it) -> out.signed(Float.floatToRawIntBits(it)),
                    in -> Float.intBitsToFloat((int) in.signed())),
            new Type<>(Short.class, (out, it) -> out.signed(it), in -> (short) in.signed()),
            new Type<>(Byte.class, (out, it) -> out.signed(it), in -> (byte) in.signed()),
            new Type<>(Character.class, (out, it) -> out.number(it), in -> (char) in.number()),
            new Type<>(UUID.class, ValueCodec::writeUuid, in -> new UUID(in.number(), in.number())),
            new Type<>(Instant.class, Output::instant, Input::instant),
            new Type<>(Duration.class, Output::duration, Input::duration),
            new Type<>(
                    OffsetDateTime.class, (out, it) -> out.text(it.toString()), in -> OffsetDateTime.parse(in.text())),
            new Type<>(
                    LocalDateTime.class,
                    (out, it) -> out.instant(it.toInstant(ZoneOffset.UTC)),
                    in -> LocalDateTime.ofInstant(in.instant(), ZoneOffset.UTC)),
            new Type<>(
                    BigDecimal.class,
                    ValueCodec::writeDecimal,
                    in -> new BigDecimal(new BigInteger(in.bytes()), (int) in.signed())),
            new Type<>(URI.class, (out, it) -> out.text(it.toString()), in -> URI.create(in.text())),
            new Type<>(AmqpUnsigned.class, ValueCodec::writeUnsigned, in -> new AmqpUnsigned(in.count(), in.number())),
            new Type<>(AmqpSymbol.class, (out, it) -> out.text(it.value()), in -> new AmqpSymbol(in.text())),
            new Type<>(AmqpEncoded.class, (out, it) -> out.bytes(it.bytes()), in -> new AmqpEncoded(in.bytes())),
            new Type<>(byte[].class, Output::bytes, Input::bytes),
            new Type<>(List.class, ValueCodec::writeList, ValueCodec::readList),
            new Type<>(Map.class, ValueCodec::writeMap, ValueCodec::readMap));

    private ValueCodec() {}

    static void write(Output out, @Nullable Object value) {
        if (value == null) {
            out.number(0);
            return;
        }
        for (int i = 0; i < TYPES.size(); i++) {
            if (TYPES.get(i).type().isInstance(value)) {
                out.number(i + 1L);
                TYPES.get(i).write(out, value);
                return;
            }
        }
        throw new IllegalArgumentException(
                "The storage format has no tag for a " + value.getClass().getName());
    }

    static @Nullable Object read(Input in) {
        int tag = in.count();
        return tag == 0 ? null : TYPES.get(tag - 1).reader().apply(in);
    }

    static <T> @Nullable T read(Input in, Class<T> type) {
        return type.cast(read(in));
    }

    static void writeNamed(Output out, Map<String, ? extends @Nullable Object> values) {
        out.number(values.size());
        values.forEach((name, value) -> {
            out.text(name);
            write(out, value);
        });
    }

    static Map<String, @Nullable Object> readNamed(Input in) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        for (int left = in.count(); left > 0; left--) {
            values.put(in.text(), read(in));
        }
        return values;
    }

    static void writeList(Output out, List<?> items) {
        out.number(items.size());
        items.forEach(item -> write(out, item));
    }

    static List<@Nullable Object> readList(Input in) {
        List<@Nullable Object> items = new ArrayList<>();
        for (int left = in.count(); left > 0; left--) {
            items.add(read(in));
        }
        return items;
    }

    private static void writeMap(Output out, Map<?, ?> map) {
        out.number(map.size());
        map.forEach((key, value) -> {
            write(out, key);
            write(out, value);
        });
    }

    private static Map<@Nullable Object, @Nullable Object> readMap(Input in) {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        for (int left = in.count(); left > 0; left--) {
            map.put(read(in), read(in));
        }
        return map;
    }

    private static void writeUuid(Output out, UUID value) {
        out.number(value.getMostSignificantBits());
        out.number(value.getLeastSignificantBits());
    }

    private static void writeDecimal(Output out, BigDecimal value) {
        out.bytes(value.unscaledValue().toByteArray());
        out.signed(value.scale());
    }

    private static void writeUnsigned(Output out, AmqpUnsigned value) {
        out.number(value.bits());
        out.number(value.value());
    }
}
