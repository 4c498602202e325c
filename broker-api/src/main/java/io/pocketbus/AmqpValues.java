package io.pocketbus;

import io.pocketbus.spi.Sizes;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Which Java values a message can carry, and the copies that keep it immutable. */
final class AmqpValues {

    private static final int MAX_NESTING = 64;

    private AmqpValues() {}

    /** Returns the value to store as an application property (MSG-4). */
    @SuppressWarnings("JavaUtilDate") // The caller chose the type.
    static @Nullable Object simple(String name, @Nullable Object value) {
        if (isSimple(value)) {
            return value;
        }
        if (value instanceof Date date) {
            // java.sql.Date and Time refuse toInstant(), and AMQP keeps only milliseconds.
            return Instant.ofEpochMilli(date.getTime());
        }
        throw unsupported(name, value);
    }

    /** Returns a deep, unmodifiable copy of a value that may also be bytes, a list or a map. */
    static @Nullable Object copy(String name, @Nullable Object value) {
        return copy(name, value, 0);
    }

    static Map<String, @Nullable Object> copyMap(String name, Map<String, ? extends @Nullable Object> map) {
        if (map.isEmpty()) {
            return Collections.emptyMap();
        }
        Map<String, @Nullable Object> copy = new LinkedHashMap<>();
        map.forEach((key, value) -> copy.put(key, copy(name, value)));
        return Collections.unmodifiableMap(copy);
    }

    /** As {@link #copyMap}, for a map whose names AMQP carries as symbols. */
    static Map<String, @Nullable Object> copySymbolMap(String name, Map<String, ? extends @Nullable Object> map) {
        map.keySet().forEach(key -> symbol("A name in " + name, key));
        return copyMap(name, map);
    }

    /** Returns the text if AMQP can carry it as a symbol. Microsoft's SDKs turn other characters into question marks. */
    static @Nullable String symbol(String name, @Nullable String text) {
        for (int i = 0; text != null && i < text.length(); i++) {
            if (text.charAt(i) > 127) {
                throw new IllegalArgumentException(String.format(
                        "%s must be ASCII, since AMQP carries it as a symbol, but has the character U+%04X."
                                + " Percent-encode it, or move the text to an application property.",
                        name, text.codePointAt(i)));
            }
        }
        return text;
    }

    /** Returns the most heap that a value takes beyond twice its encoded size. */
    static long heapOverhead(@Nullable Object value) {
        if (value instanceof String || value instanceof Integer || value instanceof Long) {
            // Asked first, because finding that a value is not a List or a Map is slow.
            return 0;
        }
        if (value instanceof URI uri) {
            // It keeps its text in several parts, some of them both raw and decoded.
            return 400 + 4L * uri.toString().length();
        }
        if (value instanceof List<?> || value instanceof Map<?, ?>) {
            return heapSize(value);
        }
        return value instanceof BigDecimal || value instanceof OffsetDateTime ? 128 : 0;
    }

    static List<@Nullable Object> copyList(String name, List<? extends @Nullable Object> list) {
        return copyList(name, list, 0);
    }

    /** Returns the most heap that a copied value takes. Each list, map, entry and item in it is an object or several. */
    static long heapSize(@Nullable Object value) {
        long size;
        if (value instanceof List<?> list) {
            size = 72;
            for (Object item : list) {
                size += 8 + heapSize(item);
            }
        } else if (value instanceof Map<?, ?> map) {
            size = 216;
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                size += 56 + heapSize(entry.getKey()) + heapSize(entry.getValue());
            }
        } else {
            size = value instanceof byte[] bytes
                    ? 24L + bytes.length
                    : 48 + 2 * Sizes.ofValue(value) + heapOverhead(value);
        }
        return size;
    }

    private static @Nullable Object copy(String name, @Nullable Object value, int depth) {
        if (depth > MAX_NESTING) {
            throw new IllegalArgumentException(name + " nests lists and maps more than " + MAX_NESTING
                    + " deep. Flatten it, or send it as bytes.");
        }
        if (value instanceof byte[] bytes) {
            return bytes.clone();
        }
        if (value instanceof List<?> list) {
            return copyList(name, list, depth);
        }
        if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
            map.forEach((key, item) -> copy.put(copy(name, key, depth + 1), copy(name, item, depth + 1)));
            return Collections.unmodifiableMap(copy);
        }
        return value instanceof AmqpEncoded ? value : simple(name, value);
    }

    private static List<@Nullable Object> copyList(String name, List<? extends @Nullable Object> list, int depth) {
        List<@Nullable Object> copy = new ArrayList<>(list.size());
        for (Object item : list) {
            copy.add(copy(name, item, depth + 1));
        }
        return Collections.unmodifiableList(copy);
    }

    private static boolean isSimple(@Nullable Object value) {
        return value instanceof String
                || value instanceof Integer
                || value instanceof Long
                || value instanceof Boolean
                || value instanceof Double
                || value == null
                || value instanceof Float
                || value instanceof Short
                || value instanceof Byte
                || value instanceof Character
                || value instanceof UUID
                || value instanceof Instant
                || value instanceof Duration
                || value instanceof OffsetDateTime
                || value instanceof BigDecimal
                || value instanceof URI
                || value instanceof AmqpUnsigned
                || value instanceof AmqpSymbol;
    }

    private static IllegalArgumentException unsupported(String name, @Nullable Object value) {
        String type = value == null ? "null" : value.getClass().getSimpleName();
        return new IllegalArgumentException("'" + name + "' cannot hold a " + type
                + ". Service Bus carries text, numbers, booleans, characters, UUID, URI, Instant, OffsetDateTime and"
                + " Duration. Convert the value to text (Base64 for bytes), or put it in the body.");
    }
}
