package io.pocketbus;

import io.pocketbus.spi.Sizes;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An unmodifiable view of names and values that alternate in one array. Names ignore case (MSG-5). */
final class ApplicationProperties extends AbstractMap<String, @Nullable Object> {
    private final @Nullable Object[] slots;

    ApplicationProperties(@Nullable Object[] slots) {
        this.slots = slots;
    }

    @Override
    public int size() {
        return slots.length / 2;
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
        return key instanceof String name && find(slots, slots.length, name) >= 0;
    }

    @Override
    public @Nullable Object get(@Nullable Object key) {
        int slot = key instanceof String name ? find(slots, slots.length, name) : -1;
        return slot < 0 ? null : slots[slot + 1];
    }

    @Override
    public void forEach(BiConsumer<? super String, ? super @Nullable Object> action) {
        for (int slot = 0; slot < slots.length; slot += 2) {
            action.accept(nameAt(slots, slot), slots[slot + 1]);
        }
    }

    @Override
    public Set<Entry<String, @Nullable Object>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return slots.length / 2;
            }

            @Override
            public Iterator<Entry<String, @Nullable Object>> iterator() {
                return IntStream.range(0, size())
                        .mapToObj(ApplicationProperties.this::entry)
                        .iterator();
            }
        };
    }

    private Entry<String, @Nullable Object> entry(int index) {
        return new SimpleImmutableEntry<String, @Nullable Object>(nameAt(slots, 2 * index), slots[2 * index + 1]);
    }

    static long sizeInBytes(@Nullable Object[] slots) {
        long size = 0;
        for (int slot = 0; slot < slots.length; slot += 2) {
            size += Sizes.ofProperty(nameAt(slots, slot), slots[slot + 1]);
        }
        return size;
    }

    /** Returns the most heap that the properties take beyond twice their size: two objects and two slots for each. */
    static long heapOverhead(@Nullable Object[] slots) {
        long overhead = 0;
        for (int slot = 0; slot < slots.length; slot += 2) {
            overhead += 88 + AmqpValues.heapOverhead(slots[slot + 1]);
        }
        return overhead;
    }

    private static int find(@Nullable Object[] slots, int used, String name) {
        for (int slot = 0; slot < used; slot += 2) {
            String other = nameAt(slots, slot);
            if (name.length() == other.length() && !endsDifferently(name, other) && name.equalsIgnoreCase(other)) {
                return slot;
            }
        }
        return -1;
    }

    /** Rules out most names of equal length, for far less than it costs to compare them without case. */
    private static boolean endsDifferently(String a, String b) {
        int last = a.length() - 1;
        if (last < 0) {
            return false;
        }
        char x = a.charAt(last);
        char y = b.charAt(last);
        // In ASCII, the two cases of a letter differ only in the bit 0x20.
        return (x | y) < 0x80 && (x | 0x20) != (y | 0x20);
    }

    private static String nameAt(@Nullable Object[] slots, int slot) {
        return (String) Objects.requireNonNull(slots[slot]);
    }

    /** Collects properties: the first spelling of a name stays, with the last value. */
    static final class Builder {
        private static final int MOST_SLOTS_TO_SCAN = 32;

        private @Nullable Object[] slots;
        private int used;
        private boolean shared = true;
        /** The slot of each name, once there are many: searching for every one would take quadratic time. */
        private @Nullable Map<String, Integer> index;

        Builder(@Nullable Object[] initial) {
            slots = initial;
            used = initial.length;
        }

        void put(String name, @Nullable Object value) {
            int slot = used < MOST_SLOTS_TO_SCAN && index == null
                    ? find(slots, used, name)
                    : Objects.requireNonNullElse(index().putIfAbsent(name, used), -1);
            makeWritable(slot < 0 ? used + 2 : used);
            if (slot < 0) {
                slot = used;
                used += 2;
                slots[slot] = name;
            }
            slots[slot + 1] = value;
        }

        void remove(String name) {
            int slot = find(slots, used, name);
            if (slot >= 0) {
                makeWritable(used);
                used -= 2;
                System.arraycopy(slots, slot + 2, slots, slot, used - slot);
                index = null;
            }
        }

        @Nullable
        Object[] build() {
            if (used < slots.length) {
                slots = Arrays.copyOf(slots, used);
            }
            shared = true;
            return slots;
        }

        private void makeWritable(int needed) {
            if (shared || needed > slots.length) {
                slots = Arrays.copyOf(slots, needed > slots.length ? 2 * needed + 2 : slots.length);
                shared = false;
            }
        }

        private Map<String, Integer> index() {
            if (index == null) {
                index = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
                for (int slot = 0; slot < used; slot += 2) {
                    index.put(nameAt(slots, slot), slot);
                }
            }
            return index;
        }
    }
}
