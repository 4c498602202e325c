package io.pocketbus.core.rules;

import io.pocketbus.AmqpSymbol;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.core.rules.sql.Display;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One demand of a correlation filter: the field has this value, in this type (COR-3). */
record Condition(Field field, Object value) {
    /** The filter's conditions, in an order that all filters share, so that like filters share a path in the index. */
    static List<Condition> allOf(CorrelationRuleFilter filter) {
        List<Condition> conditions = new ArrayList<>();
        for (Field.Standard field : Field.Standard.ALL) {
            String wanted = field.wantedBy(filter);
            if (wanted != null) {
                conditions.add(new Condition(field, wanted));
            }
        }
        List<Map.Entry<String, Object>> properties =
                new ArrayList<>(filter.applicationProperties().entrySet());
        properties.sort(Map.Entry.comparingByKey(String.CASE_INSENSITIVE_ORDER));
        for (Map.Entry<String, Object> property : properties) {
            conditions.add(new Condition(new Field.Property(property.getKey()), property.getValue()));
        }
        return List.copyOf(conditions);
    }

    /** What a message's value is compared as: a symbol is text, and nothing else is converted. */
    static @Nullable Object comparable(@Nullable Object stored) {
        return stored instanceof AmqpSymbol symbol ? symbol.value() : stored;
    }

    static String explain(List<Condition> conditions, ServiceBusMessage message) {
        StringJoiner wanted = new StringJoiner(" and ");
        StringJoiner misses = new StringJoiner(", ", " is false: ", "").setEmptyValue(" is true");
        for (Condition condition : conditions) {
            wanted.add(condition.field.label() + " = " + Display.value(condition.value));
            Object actual = comparable(condition.field.read(message));
            if (!condition.value.equals(actual)) {
                misses.add(condition.field.label() + " is " + condition.describe(actual));
            }
        }
        return Display.oneLine(wanted.toString() + misses);
    }

    private String describe(@Nullable Object actual) {
        if (actual == null) {
            return "absent";
        }
        String types = " (" + actual.getClass().getSimpleName() + ", not "
                + value.getClass().getSimpleName() + ")";
        return Display.value(actual) + (actual.getClass() == value.getClass() ? "" : types);
    }
}
