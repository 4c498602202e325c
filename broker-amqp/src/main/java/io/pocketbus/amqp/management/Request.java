package io.pocketbus.amqp.management;

import io.pocketbus.AmqpEncoded;
import io.pocketbus.amqp.messages.Fields;
import io.pocketbus.amqp.messages.ValueReader;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The named arguments of a request, or of a map inside one. A missing or mistyped one is an argument error. */
final class Request {
    private final Map<String, @Nullable Object> values;
    private final ValueReader reader;

    Request(String name, @Nullable Object map, ValueReader reader) {
        this.values = Fields.named(name, map);
        this.reader = reader;
    }

    Map<String, @Nullable Object> values() {
        return values;
    }

    <T> @Nullable T optional(String name, Class<T> type) {
        return Fields.cast(name, values.get(name), type);
    }

    <T> T required(String name, Class<T> type) {
        return present(name, optional(name, type));
    }

    @Nullable
    String optionalText(String name) {
        return Fields.text(name, values.get(name));
    }

    String text(String name) {
        return present(name, optionalText(name));
    }

    long number(String name) {
        return present(name, Fields.integer(name, values.get(name)));
    }

    int count(String name) {
        long count = number(name);
        if (count < 0) {
            throw new IllegalArgumentException(name + " must not be negative, but was " + count + ".");
        }
        return (int) Math.min(count, Integer.MAX_VALUE);
    }

    boolean has(String name) {
        return values.get(name) != null;
    }

    /** Returns a map among the arguments; an absent one is empty. */
    Request nested(String name) {
        return new Request(name, values.get(name), reader);
    }

    List<Request> maps(String name) {
        return items(name, item -> new Request(name, item, reader));
    }

    List<Long> sequenceNumbers() {
        String name = "sequence-numbers";
        return items(name, item -> present(name, Fields.integer(name, item)));
    }

    List<UUID> lockTokens() {
        String name = "lock-tokens";
        return items(name, item -> present(name, Fields.cast(name, item, UUID.class)));
    }

    /** Returns the part of the list that {@code skip} and {@code top} ask for. */
    <T> List<T> page(List<T> all) {
        int from = Math.min(count("skip"), all.size());
        return all.subList(from, from + Math.min(count("top"), all.size() - from));
    }

    /** Reads an array or a list, which must not be empty. */
    private <T> List<T> items(String name, Function<@Nullable Object, T> convert) {
        Object value = values.get(name);
        List<T> items = new ArrayList<>();
        Object decoded = value instanceof AmqpEncoded encoded ? reader.decode(encoded) : value;
        if (decoded instanceof List<?> list) {
            list.forEach(item -> items.add(convert.apply(item)));
        } else if (decoded != null && decoded.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(decoded); i++) {
                items.add(convert.apply(Array.get(decoded, i)));
            }
        }
        return present(name, items.isEmpty() ? null : items);
    }

    private static <T> T present(String name, @Nullable T value) {
        if (value == null) {
            throw new IllegalArgumentException("The request needs a value for '" + name + "'.");
        }
        return value;
    }
}
