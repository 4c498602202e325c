package io.pocketbus.core.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * How SQL parameters and correlation properties appear in the file. A value that JSON cannot tell from another type is
 * written with its type: {@code {"Type": "Long", "Value": "5"}}.
 */
final class RuleValueFormat {
    private RuleValueFormat() {}

    /** Reads the object of named values under a key, which may be absent. */
    static Map<String, Object> read(Section section, Key key) {
        Map<String, Object> values = new LinkedHashMap<>();
        JsonNode object = section.raw(key);
        if (object == null) {
            return values;
        }
        if (!object.isObject()) {
            section.error(key, Values.expected("an object of names and values", object));
        }
        for (Map.Entry<String, JsonNode> entry : object.properties()) {
            try {
                values.put(entry.getKey(), read(entry.getValue()));
            } catch (IllegalArgumentException refusal) {
                section.error(key, Values.quote(entry.getKey()) + ": " + refusal.getMessage());
            }
        }
        return values;
    }

    static void write(ObjectNode parent, Key key, Map<String, Object> values) {
        if (!values.isEmpty()) {
            ObjectNode object = parent.putObject(key.toString());
            values.forEach((name, value) -> object.set(name, write(value)));
        }
    }

    private static Object read(JsonNode value) {
        if (value.isTextual()) {
            return value.textValue();
        } else if (value.isBoolean()) {
            return value.booleanValue();
        } else if (value.isInt() || value.isLong() || value.isDouble()) {
            return value.numberValue();
        }
        JsonNode typed = value.path(Key.VALUE.toString());
        try {
            return switch (value.path(Key.TYPE.toString()).asText()) {
                case "Long" -> Long.valueOf(typed.asText());
                case "Double" -> Double.valueOf(typed.asText());
                case "Instant" -> Instant.parse(typed.asText());
                case "LocalDateTime" -> LocalDateTime.parse(typed.asText());
                case "Duration" -> Values.duration(typed);
                default ->
                    throw Values.expected(
                            "text, a 64-bit number, true, false, or a Type (Long, Double, Instant, LocalDateTime or Duration) with a Value",
                            value);
            };
        } catch (NumberFormatException | DateTimeParseException e) {
            throw Values.expected("a Value of its Type", typed);
        }
    }

    private static JsonNode write(Object value) {
        if (value instanceof String
                || value instanceof Boolean
                || value instanceof Integer
                || (value instanceof Double number && Double.isFinite(number))) {
            return ConfigJson.tree(value);
        }
        return JsonNodeFactory.instance
                .objectNode()
                .put(Key.TYPE.toString(), value.getClass().getSimpleName())
                .put(Key.VALUE.toString(), value.toString());
    }
}
