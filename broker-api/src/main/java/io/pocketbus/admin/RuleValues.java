package io.pocketbus.admin;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The values that a rule can hold as a SQL parameter or a correlation property. Each keeps its type (SQL-10), so that a
 * rule reads back as it was given.
 */
public final class RuleValues {
    private RuleValues() {}

    /** Returns the values that messages are compared with: a time without a zone counts as UTC. */
    public static Map<String, Object> effective(Map<String, Object> values) {
        Map<String, Object> effective = new LinkedHashMap<>(values);
        effective.replaceAll(
                (name, value) -> value instanceof LocalDateTime time ? time.toInstant(ZoneOffset.UTC) : value);
        return effective;
    }

    static Map<String, Object> copyOf(Map<String, ?> values) {
        Map<String, Object> copy = new LinkedHashMap<>();
        for (Map.Entry<String, ?> entry : values.entrySet()) {
            copy.put(entry.getKey(), checked(entry.getKey(), entry.getValue()));
        }
        return Collections.unmodifiableMap(copy);
    }

    static Object checked(String name, @Nullable Object value) {
        Objects.requireNonNull(name, "name");
        if (value instanceof String
                || value instanceof Boolean
                || value instanceof Integer
                || value instanceof Long
                || value instanceof Double
                || value instanceof Instant
                || value instanceof LocalDateTime
                || value instanceof Duration) {
            return value;
        }
        throw new IllegalArgumentException("The rule value '" + name
                + "' must be a String, Boolean, Integer, Long, Double, Instant, LocalDateTime or Duration, but was "
                + (value == null ? "null" : "a " + value.getClass().getName()) + ".");
    }

    static String describe(String sqlExpression, Map<String, Object> parameters) {
        return parameters.isEmpty() ? sqlExpression : sqlExpression + " with " + parameters;
    }
}
