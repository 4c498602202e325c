package io.pocketbus.core.rules.sql;

import io.pocketbus.ServiceBusMessage;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a rule gets its properties from. Subclasses remember them, report them or let an action change them. */
class Scope {
    private final RuleInput input;

    Scope(RuleInput input) {
        this.input = input;
    }

    final RuleInput input() {
        return input;
    }

    ServiceBusMessage message() {
        return input.message();
    }

    /** Reads a property that the rule names outright, in its mention number {@code index}. */
    Object userProperty(String name, int index) {
        return userProperty(name);
    }

    Object userProperty(String name) {
        Map<String, ? extends @Nullable Object> properties = message().applicationProperties();
        Object stored = properties.get(name);
        return stored == null && !properties.containsKey(name) ? Values.UNKNOWN : Values.of(stored);
    }

    Object systemProperty(SystemProperty property) {
        return Values.of(property.read(input));
    }
}
