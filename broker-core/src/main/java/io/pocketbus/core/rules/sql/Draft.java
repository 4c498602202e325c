package io.pocketbus.core.rules.sql;

import io.pocketbus.ServiceBusMessage;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The copy that an action is working on. A statement changes it wholly or, if it fails, not at all. */
final class Draft extends RuleSource {
    /** What later statements read, which is not always what the receiver gets (ACT-9). */
    private final Map<SystemProperty, Object> assigned = new EnumMap<>(SystemProperty.class);

    private ServiceBusMessage message;

    Draft(RuleInput input) {
        super(input);
        this.message = input.message();
    }

    @Override
    public ServiceBusMessage message() {
        return message;
    }

    @Override
    public Object systemProperty(SystemProperty property) {
        Object value = assigned.get(property);
        return value == null ? super.systemProperty(property) : value;
    }

    /** A property that has a value keeps its type (ACT-4, ACT-5). */
    void set(String name, Object value) {
        Object present = userProperty(name);
        if (Values.isMissing(value)) {
            put(name, null);
        } else {
            put(name, Values.isMissing(present) ? value : Conversion.toTypeOf(present, value));
        }
    }

    void put(String name, @Nullable Object value) {
        try {
            message = message.toBuilder().applicationProperty(name, value).build();
        } catch (IllegalArgumentException refused) {
            throw refusal(refused);
        }
    }

    /** Removing a system property is accepted for any name, and always fails (ACT-7). */
    void remove(String name, boolean system) {
        if (system) {
            throw new EvaluationException("A system property cannot be removed. The system property specified was "
                    + Display.value(name) + ".");
        }
        message = message.toBuilder().removeApplicationProperty(name).build();
    }

    /** Null changes nothing, and the partition key follows the session id (ACT-8). */
    void set(SystemProperty property, Object value) {
        if (Values.isMissing(value)) {
            return;
        }
        Object converted = property.convert(value);
        ServiceBusMessage.Builder changed = message.toBuilder();
        try {
            if (property.showsChanges(input())) {
                property.write(changed, converted);
            }
            if (property == SystemProperty.SESSION_ID) {
                SystemProperty.PARTITION_KEY.write(changed, converted);
                assigned.put(SystemProperty.PARTITION_KEY, converted);
            }
            message = changed.build();
        } catch (IllegalArgumentException refused) {
            throw refusal(refused);
        }
        assigned.put(property, converted);
    }

    private static EvaluationException refusal(IllegalArgumentException refused) {
        return new EvaluationException(Display.oneLine(String.valueOf(refused.getMessage())));
    }
}
