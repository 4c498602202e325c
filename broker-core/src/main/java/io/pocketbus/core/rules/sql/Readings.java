package io.pocketbus.core.rules.sql;

import io.pocketbus.ServiceBusMessage;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds out what a filter comes to for a message, and which properties it reads on the way. */
public final class Readings extends RuleSource {
    private final Set<Reading> found = new LinkedHashSet<>();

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
        var unused = readings.verdictOf(filter.predicate());
        for (Reading each : readings.found) {
            reader.read(each.name, each.value != Values.UNKNOWN, Values.isMissing(each.value) ? null : each.value);
        }
    }

    /** Says the same in words, such as {@code is false: total is 5}. */
    static String explain(Predicate filter, RuleInput input) {
        Readings readings = new Readings(input);
        String verdict = readings.verdictOf(filter);
        StringJoiner text = new StringJoiner(", ", verdict + ": ", "").setEmptyValue(verdict);
        readings.found.forEach(each -> text.add(each.describe()));
        return text.toString();
    }

    @Override
    public Object userProperty(String name) {
        return note(name, super.userProperty(name), true);
    }

    @Override
    public Object jmsValue(String name, Function<ServiceBusMessage, @Nullable Object> field) {
        return note(name, super.jmsValue(name, field), false);
    }

    @Override
    public Object systemProperty(SystemProperty property) {
        return note(property.toString(), super.systemProperty(property), false);
    }

    private String verdictOf(Predicate filter) {
        try {
            return "is " + Names.fold(filter.test(this).name());
        } catch (EvaluationException failure) {
            return "fails (" + failure.description() + ")";
        }
    }

    private Object note(String name, Object value, boolean isUserProperty) {
        found.add(new Reading(name, value, isUserProperty));
        return value;
    }

    /** An absent user property that has a system property's name was probably meant to be that one. */
    private record Reading(String name, Object value, boolean isUserProperty) {
        String describe() {
            if (value != Values.UNKNOWN) {
                return name + " is " + Display.value(value);
            }
            SystemProperty meant = SystemProperty.named(name.equalsIgnoreCase("Subject") ? "Label" : name);
            return name + " is absent"
                    + (meant == null || !isUserProperty ? "" : " (the system property is " + meant + ")");
        }
    }
}
