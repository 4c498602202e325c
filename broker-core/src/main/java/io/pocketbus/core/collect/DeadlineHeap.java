package io.pocketbus.core.collect;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Entries by deadline, equal ones in the order they were added. Unlike a {@code PriorityQueue} it removes any entry in
 * O(log n), and compares without touching the entries. Not thread-safe.
 *
 * @param <T> the entries, each of which can be in one heap at a time
 */
public final class DeadlineHeap<T extends DeadlineHeap.Entry> {
    private static final int ARITY = 4;
    private static final int LEAST_CAPACITY = 8;
    private static final @Nullable Entry[] NO_ENTRIES = {};
    private static final long[] NO_KEYS = {};

    private @Nullable Entry[] entries = NO_ENTRIES;
    /** For each entry its deadline, then its order of arrival. */
    private long[] keys = NO_KEYS;

    private int size;
    private long added;

    /** Returns the earliest deadline, or {@link Long#MAX_VALUE} if there is none. */
    public long firstDeadline() {
        return size == 0 ? Long.MAX_VALUE : keys[0];
    }

    /** Returns the entry with the earliest deadline if that is not after the given time. */
    @SuppressWarnings("unchecked") // Only add() stores entries.
    public @Nullable T firstDueBy(long time) {
        return size == 0 || keys[0] > time ? null : (T) entries[0];
    }

    /** Returns up to {@code maxCount} of the earliest entries whose deadline is after the given time, earliest first. */
    @SuppressWarnings("unchecked") // Only add() stores entries.
    public List<T> earliestAfter(long time, int maxCount) {
        PriorityQueue<Integer> frontier = new PriorityQueue<>(
                Comparator.<Integer>comparingLong(i -> keys[2 * i]).thenComparingLong(i -> keys[2 * i + 1]));
        // No entry is earlier than its parent, so the search starts at the topmost of those that are late enough.
        for (int i = 0; i < size && (i == 0 || keys[0] <= time); i++) {
            if (keys[2 * i] > time && (i == 0 || keys[2 * ((i - 1) / ARITY)] <= time)) {
                frontier.add(i);
            }
        }
        List<T> found = new ArrayList<>();
        while (found.size() < maxCount && !frontier.isEmpty()) {
            int next = frontier.remove();
            found.add((T) entryAt(next));
            for (int child = ARITY * next + 1; child <= ARITY * (next + 1) && child < size; child++) {
                frontier.add(child);
            }
        }
        return found;
    }

    /** Adds an entry that is in no heap. */
    public void add(T entry, long deadline) {
        add(entry, deadline, added++);
    }

    /** Adds an entry that is in no heap, with a number that orders it among those of the same deadline. */
    public void add(T entry, long deadline, long order) {
        if (size == entries.length) {
            resize(Math.max(LEAST_CAPACITY, 2 * size));
        }
        place(entry, deadline, order, size++);
    }

    /** Removes the entry from this heap; does nothing if it is in none. */
    public void remove(Entry entry) {
        int hole = entry.index;
        if (hole < 0) {
            return;
        }
        entry.index = -1;
        Entry last = entryAt(--size);
        entries[size] = null;
        if (hole < size) {
            place(last, keys[2 * size], keys[2 * size + 1], hole);
        }
        if (entries.length > LEAST_CAPACITY && size < entries.length / 4) {
            resize(entries.length / 2);
        }
    }

    /** Moves the hole up or down to where the entry belongs, and fills it. */
    private void place(Entry entry, long deadline, long order, int start) {
        int hole = start;
        while (hole > 0 && !precedes((hole - 1) / ARITY, deadline, order)) {
            hole = fill(hole, (hole - 1) / ARITY);
        }
        for (int child = leastChild(hole); child < size && precedes(child, deadline, order); child = leastChild(hole)) {
            hole = fill(hole, child);
        }
        set(hole, entry, deadline, order);
    }

    private int leastChild(int parent) {
        int least = ARITY * parent + 1;
        int end = Math.min(size, least + ARITY);
        for (int child = least + 1; child < end; child++) {
            if (precedes(child, keys[2 * least], keys[2 * least + 1])) {
                least = child;
            }
        }
        return least;
    }

    private boolean precedes(int index, long deadline, long order) {
        return keys[2 * index] < deadline || (keys[2 * index] == deadline && keys[2 * index + 1] < order);
    }

    private int fill(int hole, int from) {
        set(hole, entryAt(from), keys[2 * from], keys[2 * from + 1]);
        return from;
    }

    private void set(int index, Entry entry, long deadline, long order) {
        entries[index] = entry;
        keys[2 * index] = deadline;
        keys[2 * index + 1] = order;
        entry.index = index;
    }

    private Entry entryAt(int index) {
        return Objects.requireNonNull(entries[index]);
    }

    private void resize(int capacity) {
        entries = Arrays.copyOf(entries, capacity);
        keys = Arrays.copyOf(keys, 2 * capacity);
    }

    /** What a heap holds. */
    public abstract static class Entry {
        private int index = -1;

        /** Creates an entry that is in no heap. */
        protected Entry() {}
    }
}
