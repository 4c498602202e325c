package io.pocketbus.core.rules.sql;

import io.pocketbus.ServiceBusMessage;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds out which properties a filter reads of a message, and their values. */
public final class Readings extends RuleSource {
    private final Map<String, Object> found = new LinkedHashMap<>();

    private Readings(RuleInput input) {
        super(input);
    }

    /** Takes one property that was read. */
    public interface Reader {
        void read(String name, boolean present, @Nullable Object value);
    }

    /** Reports each property once, up to the one on which the filter fails, if it does. */
    public static void report(SqlFilter filter, RuleInput input, Reader reader) {
        Readings readings = new Readings(input);
        try {
            var unused = filter.predicate().test(readings);
        } catch (EvaluationException failure) {
            // What was read until then is what explains the failure.
        }
        readings.found.forEach(
                (name, value) -> reader.read(name, value != Values.UNKNOWN, Values.isMissing(value) ? null : value));
    }

    @Override
    public Object userProperty(String name) {
        return found.computeIfAbsent(name, super::userProperty);
    }

    @Override
    public Object jmsValue(String name, Function<ServiceBusMessage, @Nullable Object> field) {
        return found.computeIfAbsent(name, unused -> super.jmsValue(name, field));
    }

    @Override
    public Object systemProperty(SystemProperty property) {
        return found.computeIfAbsent(property.toString(), name -> super.systemProperty(property));
    }
}
