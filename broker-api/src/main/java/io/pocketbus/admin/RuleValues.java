package io.pocketbus.admin;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The values that a rule can hold as a SQL parameter or a correlation property (SQL-10). */
final class RuleValues {
    private RuleValues() {}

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
                || value instanceof Duration) {
            return value;
        }
        throw new IllegalArgumentException("The rule value '" + name
                + "' must be a String, Boolean, Integer, Long, Double, Instant or Duration, but was "
                + (value == null ? "null" : "a " + value.getClass().getName()) + ".");
    }

    static String describe(String sqlExpression, Map<String, Object> parameters) {
        return parameters.isEmpty() ? sqlExpression : sqlExpression + " with " + parameters;
    }
}
