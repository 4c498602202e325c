package io.pocketbus.amqp.messages;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.AmqpSymbol;
import io.pocketbus.AmqpUnsigned;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fields of a described list, by position. Trailing null fields are left off on the wire. */
public final class Fields {
    static final Fields NONE = new Fields(List.of());

    private final List<?> values;

    private Fields(List<?> values) {
        this.values = values;
    }

    static Fields of(@Nullable Object list) {
        List<?> values = cast("A described list", list, List.class);
        return values == null ? NONE : new Fields(values);
    }

    /** Returns the field, of whatever type. */
    public @Nullable Object get(int index) {
        return index < values.size() ? values.get(index) : null;
    }

    /** Returns the field, which must be null or of the given type. */
    public <T> @Nullable T get(int index, Class<T> type) {
        return cast("A field", get(index), type);
    }

    /** Returns a string or symbol field. */
    public @Nullable String text(int index) {
        return text("A field", get(index));
    }

    /** Returns an integer field of any width. */
    public @Nullable Long integer(int index) {
        return integer("A field", get(index));
    }

    /** Returns the value, or refuses it under the given name unless it is null or of the type. */
    public static <T> @Nullable T cast(String name, @Nullable Object value, Class<T> type) {
        if (value != null && !type.isInstance(value)) {
            throw new IllegalArgumentException(name + " must be of type " + type.getSimpleName() + ", but was "
                    + value.getClass().getSimpleName() + ".");
        }
        return type.cast(value);
    }

    /**
     * Returns the text of a string, a symbol or UTF-8 bytes. The SDKs disagree on the first two (WIRE-17), and Python
     * reads every string as bytes, which it then sends back as they are.
     */
    public static @Nullable String text(String name, @Nullable Object value) {
        if (value instanceof byte[] bytes) {
            String text = utf8(bytes);
            if (text == null) {
                throw new IllegalArgumentException(name + " must be text, but its bytes are not UTF-8.");
            }
            return text;
        }
        return value instanceof AmqpSymbol symbol ? symbol.value() : cast(name, value, String.class);
    }

    /** Returns an integer of any width or sign (WIRE-22). */
    public static @Nullable Long integer(String name, @Nullable Object value) {
        if (value instanceof AmqpUnsigned unsigned) {
            return unsigned.value();
        }
        Number number = cast(name, value, Number.class);
        return number == null ? null : number.longValue();
    }

    /** Returns a copy of a map whose keys are names, from which entries can be removed; null gives an empty one. */
    @SuppressWarnings("MixedMutabilityReturnType") // Removing from the empty map does no harm, and most are empty.
    public static Map<String, @Nullable Object> named(String name, @Nullable Object value) {
        Map<?, ?> map = cast(name, value, Map.class);
        if (map == null) {
            return Collections.emptyMap();
        }
        Map<String, @Nullable Object> named = new LinkedHashMap<>();
        map.forEach((key, item) -> named.put(name(key), item));
        return named;
    }

    /** Returns the name that a map's key stands for. */
    static String name(@Nullable Object key) {
        return String.valueOf(key instanceof byte[] ? text("A name", key) : key);
    }

    /** Returns null unless the bytes are UTF-8. */
    static @Nullable String utf8(byte[] bytes) {
        return utf8(bytes, 0, bytes.length);
    }

    /** Decoding replaces what is not UTF-8, so only a text with the replacement character has to be checked. */
    static @Nullable String utf8(byte[] bytes, int from, int length) {
        String text = new String(bytes, from, length, UTF_8);
        boolean sound = text.indexOf('\uFFFD') < 0
                || ByteBuffer.wrap(text.getBytes(UTF_8)).equals(ByteBuffer.wrap(bytes, from, length));
        return sound ? text : null;
    }
}
