package io.pocketbus.core.rules.sql;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The SQL filters of one topic, each with an owner of type {@code T}. Not thread-safe. */
public final class SqlFilterSet<T> {
    private final List<Member<T>> members = new ArrayList<>();

    public void add(T owner, SqlFilter filter) {
        members.add(new Member<>(owner, filter.predicate()));
    }

    /** Removes the filter that was added with this owner. */
    public void remove(T owner) {
        members.removeIf(member -> member.owner.equals(owner));
    }

    /** Adds to {@code matches} the owner of each filter that is true, and for each that fails, what {@code failed} makes. */
    public void collect(RuleInput input, List<T> matches, BiFunction<T, String, T> failed) {
        if (members.isEmpty()) {
            return;
        }
        PropertySource source = new RememberingSource(input);
        for (Member<T> member : members) {
            try {
                if (member.predicate.test(source) == Truth.TRUE) {
                    matches.add(member.owner);
                }
            } catch (EvaluationException failure) {
                matches.add(failed.apply(member.owner, failure.description()));
            }
        }
    }

    private record Member<T>(T owner, Predicate predicate) {}

    /** Filters on one topic mostly read the same few properties, so the message is searched once for each. */
    private static final class RememberingSource extends RuleSource {
        private final Map<String, Object> found = new HashMap<>(4);
        private String lastName = "";
        private @Nullable Object lastValue;

        RememberingSource(RuleInput input) {
            super(input);
        }

        @Override
        @SuppressWarnings({"ReferenceEquality", "StringEquality"}) // The parser interns names.
        public Object userProperty(String name) {
            if (lastValue == null || name != lastName) {
                lastValue = found.computeIfAbsent(name, super::userProperty);
                lastName = name;
            }
            return lastValue;
        }
    }
}
