package io.pocketbus.core.rules.sql;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The SQL filters of one topic, each with an owner of type {@code T}. Not thread-safe.
 *
 * <p>Filters on one topic mostly read the same few properties. So each property name gets a numbered slot, and a
 * message is searched for it once, by the first filter that needs it.
 */
public final class SqlFilterSet<T> {
    /** Hears of each filter that is true or fails, in the order they were added. It must not change the set. */
    public interface Results<T> {
        void matched(T owner);

        void failed(T owner, String description);
    }

    private final List<Member<T>> members = new ArrayList<>();
    private final Map<String, Slot> slots = new HashMap<>();
    private final Deque<Slot> freeSlots = new ArrayDeque<>();

    public void add(T owner, SqlFilter filter) {
        int[] slotOfMention = new int[filter.propertyNames().size()];
        for (int i = 0; i < slotOfMention.length; i++) {
            slotOfMention[i] = acquire(Names.fold(filter.propertyNames().get(i)));
        }
        members.add(new Member<>(owner, filter.predicate(), slotOfMention));
    }

    /** Removes a filter that was added with this owner. */
    public void remove(T owner, SqlFilter filter) {
        members.removeIf(member -> member.owner.equals(owner));
        for (String name : filter.propertyNames()) {
            slots.computeIfPresent(Names.fold(name), (key, slot) -> release(slot));
        }
    }

    public void evaluate(RuleInput input, Results<T> results) {
        if (members.isEmpty()) {
            return;
        }
        SlottedSource source = new SlottedSource(input, slots.size() + freeSlots.size());
        for (int i = 0; i < members.size(); i++) {
            Member<T> member = members.get(i);
            try {
                if (member.predicate.test(source.enter(member)) == Truth.TRUE) {
                    results.matched(member.owner);
                }
            } catch (EvaluationException failure) {
                results.failed(member.owner, failure.description());
            }
        }
    }

    private int acquire(String name) {
        Slot slot = slots.get(name);
        if (slot == null) {
            slot = freeSlots.isEmpty() ? new Slot(slots.size()) : freeSlots.pop();
            slots.put(name, slot);
        }
        slot.mentions++;
        return slot.number;
    }

    private @Nullable Slot release(Slot slot) {
        if (--slot.mentions > 0) {
            return slot;
        }
        freeSlots.push(slot);
        return null;
    }

    private static final class Slot {
        final int number;
        int mentions;

        Slot(int number) {
            this.number = number;
        }
    }

    private static final class Member<T> {
        final T owner;
        final Predicate predicate;
        final int[] slotOfMention;

        Member(T owner, Predicate predicate, int[] slotOfMention) {
            this.owner = owner;
            this.predicate = predicate;
            this.slotOfMention = slotOfMention;
        }
    }

    private static final class SlottedSource extends RuleSource {
        private static final int[] NO_MENTIONS = {};

        private final @Nullable Object[] values;

        /** Belongs to the filter that is being evaluated. */
        private int[] slotOfMention = NO_MENTIONS;

        SlottedSource(RuleInput input, int slotCount) {
            super(input);
            this.values = new Object[slotCount];
        }

        SlottedSource enter(Member<?> member) {
            slotOfMention = member.slotOfMention;
            return this;
        }

        @Override
        public Object userProperty(String name, int index) {
            int slot = slotOfMention[index];
            Object value = values[slot];
            if (value == null) {
                value = userProperty(name);
                values[slot] = value;
            }
            return value;
        }
    }
}
