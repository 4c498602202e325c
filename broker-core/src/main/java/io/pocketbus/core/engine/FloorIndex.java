package io.pocketbus.core.engine;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Values by number, in two sorted arrays. Unlike a {@code TreeMap} it searches without following a pointer for each
 * step. A change at either end is O(1), and one elsewhere a block copy.
 *
 * @param <T> the values
 */
final class FloorIndex<T> {
    private long[] keys = new long[4];
    private @Nullable Object[] values = new Object[4];
    private int from;
    private int to;

    /** Returns the value of the greatest key that is not above the number. There must be one. */
    @SuppressWarnings("unchecked") // Only put() stores values.
    T floor(long number) {
        return (T) Objects.requireNonNull(values[positionAfter(number) - 1]);
    }

    /** Adds a key that is not there yet. */
    void put(long key, T value) {
        if (to == keys.length) {
            resize();
        }
        int position = positionAfter(key);
        move(position, position + 1, to++ - position);
        keys[position] = key;
        values[position] = value;
    }

    /** Removes a key that is there. */
    void remove(long key) {
        int position = positionAfter(key) - 1;
        if (position - from < to - position) {
            move(from, from + 1, position - from);
            values[from++] = null;
        } else {
            move(position + 1, position, --to - position);
            values[to] = null;
        }
        if (8 * (to - from + 4) < keys.length) {
            resize();
        }
    }

    private int positionAfter(long number) {
        int found = Arrays.binarySearch(keys, from, to, number);
        return found < 0 ? -found - 1 : found + 1;
    }

    private void move(int source, int target, int count) {
        System.arraycopy(keys, source, keys, target, count);
        System.arraycopy(values, source, values, target, count);
    }

    private void resize() {
        int size = to - from;
        keys = Arrays.copyOfRange(keys, from, from + 2 * size + 4);
        values = Arrays.copyOfRange(values, from, from + 2 * size + 4);
        from = 0;
        to = size;
    }
}
