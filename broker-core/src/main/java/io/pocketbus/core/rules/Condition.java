package io.pocketbus.core.rules;

import io.pocketbus.AmqpSymbol;
import io.pocketbus.AmqpUnsigned;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.RuleValues;
import io.pocketbus.core.rules.sql.Display;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One demand of a correlation filter: the field has this value, in this type (COR-3). */
record Condition(Field field, Object value) {
    private static final long LARGEST_EXACT_DOUBLE = 1L << 53;

    /** The filter's conditions, in an order that all filters share, so that like filters share a path in the index. */
    static List<Condition> allOf(CorrelationRuleFilter filter) {
        List<Condition> conditions = new ArrayList<>();
        for (Field.Standard field : Field.Standard.ALL) {
            String wanted = filter.field(field.field());
            if (wanted != null) {
                conditions.add(new Condition(field, wanted));
            }
        }
        List<Map.Entry<String, Object>> properties = new ArrayList<>(
                RuleValues.effective(filter.applicationProperties()).entrySet());
        properties.sort(Map.Entry.comparingByKey(String.CASE_INSENSITIVE_ORDER));
        for (Map.Entry<String, Object> property : properties) {
            conditions.add(new Condition(new Field.Property(property.getKey()), property.getValue()));
        }
        return List.copyOf(conditions);
    }

    /**
     * Returns the values of a filter that a message's value meets. Nothing is converted (COR-3), but for the two types
     * that a rule cannot hold: a symbol is text, and an unsigned integer, which is how JavaScript sends any whole number
     * above zero, is that number in each of a rule's numeric types.
     */
    static List<Object> valuesMetBy(@Nullable Object stored) {
        if (stored instanceof AmqpUnsigned unsigned) {
            return asSigned(unsigned.value());
        }
        return stored == null ? List.of() : List.of(stored instanceof AmqpSymbol symbol ? symbol.value() : stored);
    }

    private static List<Object> asSigned(long number) {
        if (number < 0) {
            // It is beyond a long.
            return List.of();
        }
        if (number <= Integer.MAX_VALUE) {
            return List.of(number, (double) number, (int) number);
        }
        return number <= LARGEST_EXACT_DOUBLE ? List.of(number, (double) number) : List.of(number);
    }

    static String explain(List<Condition> conditions, ServiceBusMessage message) {
        StringJoiner wanted = new StringJoiner(" and ");
        StringJoiner misses = new StringJoiner(", ", " is false: ", "").setEmptyValue(" is true");
        for (Condition condition : conditions) {
            wanted.add(condition.field.label() + " = " + Display.value(condition.value));
            Object actual = condition.field.read(message);
            if (!valuesMetBy(actual).contains(condition.value)) {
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
        boolean comparable = valuesMetBy(actual).stream().anyMatch(value.getClass()::isInstance);
        return Display.value(actual) + (comparable ? "" : types);
    }
}
