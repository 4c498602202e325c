package io.pocketbus.test;

import io.pocketbus.ServiceBusMessage;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** JSON as maps, lists and values, so that spacing and the order of fields do not count. */
final class Json {
    private Json() {}

    /** Reads what a test expects: a string is JSON text, and anything else is written as JSON first. */
    static Object expected(Object value) {
        ServiceBusMessage carrier =
                value instanceof String text ? ServiceBusMessage.of(text) : ServiceBusMessage.ofJson(value);
        try {
            return comparable(carrier.bodyAsJson(Object.class));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("The expected body is not JSON: " + Sighting.show(value), e);
        }
    }

    /** Reads a body. One that is not JSON gives a value that equals no JSON. */
    static Object of(ServiceBusMessage message) {
        try {
            return comparable(message.bodyAsJson(Object.class));
        } catch (IllegalArgumentException e) {
            return Unreadable.NOT_JSON;
        }
    }

    /** Makes 1.50 equal 1.5, which as decimals of different scales they are not. */
    private static Object comparable(Object json) {
        if (json instanceof List<?> list) {
            return list.stream()
                    .map(item -> item == null ? null : comparable(item))
                    .toList();
        }
        if (json instanceof Map<?, ?> map) {
            Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
            map.forEach((name, value) -> copy.put(name, value == null ? null : comparable(value)));
            return copy;
        }
        return json instanceof BigDecimal decimal ? decimal.stripTrailingZeros() : json;
    }

    private enum Unreadable {
        NOT_JSON
    }
}
