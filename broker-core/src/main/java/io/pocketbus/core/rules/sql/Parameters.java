package io.pocketbus.core.rules.sql;

import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@code @name} values of one filter or action. Each must be both given and used (SQL-26). */
final class Parameters {
    private final Map<String, Object> values;

    private final Set<String> unused;

    Parameters(Map<String, Object> values) {
        this.values = values;
        this.unused = new LinkedHashSet<>(values.keySet());
    }

    @Nullable
    Object use(String name) {
        for (String spelling : values.keySet()) {
            if (spelling.equalsIgnoreCase(name)) {
                unused.remove(spelling);
                return Values.of(values.get(spelling));
            }
        }
        return null;
    }

    void requireAllUsed() {
        if (!unused.isEmpty()) {
            throw new IllegalArgumentException("The SQL expression does not use the parameter "
                    + Display.value(unused.iterator().next()) + ". Use it or remove it.");
        }
    }
}
