package io.pocketbus.core.rules.sql;

import io.pocketbus.ServiceBusMessage;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Where an evaluation gets its properties from. Implementations remember them, report them or let an action change them. */
interface PropertySource {
    ServiceBusMessage message();

    /** An absent property is unknown, which is not the same as one whose value is null (SQL-12, SQL-14). */
    default Object userProperty(String name) {
        Map<String, ? extends @Nullable Object> properties = message().applicationProperties();
        Object stored = properties.get(name);
        return stored == null && !properties.containsKey(name) ? Values.UNKNOWN : Values.of(stored);
    }

    /** Reads a name of a JMS selector, which may stand for a header. */
    default Object jmsValue(String name, Function<ServiceBusMessage, @Nullable Object> field) {
        Object value = field.apply(message());
        return value == null ? Values.UNKNOWN : Values.of(value);
    }

    /** Only a message that a topic has stamped has system properties. */
    default Object systemProperty(SystemProperty property) {
        return Values.UNKNOWN;
    }
}
