package io.pocketbus.core.collect;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Messages in sequence order. They lie in short sorted arrays, so that adding at the back and taking from the front
 * cost O(1) and a few bytes a message, while any other place is O(log n) away through an index of the arrays.
 *
 * @param <M> the messages
 */
public final class MessageSet<M extends MessageSet.Numbered> {
    private static final int CHUNK_CAPACITY = 128;

    private Chunk<M> head = new Chunk<>(Long.MIN_VALUE, 2);
    private Chunk<M> tail = head;
    /** Every chunk but the head, by the least number that belongs in it. */
    private @Nullable TreeMap<Long, Chunk<M>> index;

    private int size;

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public @Nullable M first() {
        return size == 0 ? null : head.at(head.from);
    }

    public @Nullable M get(long number) {
        M found = ceiling(number);
        return found != null && found.sequenceNumber() == number ? found : null;
    }

    /** Returns the first message whose number is at least the given one. */
    public @Nullable M ceiling(long number) {
        Chunk<M> chunk = chunkFor(number);
        int position = chunk.positionOf(number);
        if (position < chunk.to) {
            return chunk.at(position);
        }
        return chunk.next == null ? null : chunk.next.at(chunk.next.from);
    }

    /** Returns up to {@code maxCount} messages, starting at {@link #ceiling}. */
    public List<M> from(long number, int maxCount) {
        List<M> found = new ArrayList<>();
        for (Chunk<M> chunk = chunkFor(number); chunk != null && found.size() < maxCount; chunk = chunk.next) {
            for (int i = chunk.positionOf(number); i < chunk.to && found.size() < maxCount; i++) {
                found.add(chunk.at(i));
            }
        }
        return found;
    }

    /** Returns a copy, for callers that change the set as they go. */
    public List<M> toList() {
        return from(Long.MIN_VALUE, size);
    }

    public void add(M message) {
        long number = message.sequenceNumber();
        Chunk<M> chunk = chunkFor(number);
        if (chunk.to - chunk.from == CHUNK_CAPACITY) {
            Chunk<M> upper = split(chunk, number);
            chunk = number >= upper.floor ? upper : chunk;
        }
        chunk.insert(message);
        size++;
    }

    /** Removes a message that is in the set. */
    public void remove(M message) {
        Chunk<M> chunk = chunkFor(message.sequenceNumber());
        chunk.delete(message);
        size--;
        if (chunk.from == chunk.to) {
            unlink(chunk);
        }
    }

    private Chunk<M> chunkFor(long number) {
        if (number >= tail.floor) {
            return tail;
        }
        if (index == null || head.next == null || number < head.next.floor) {
            return head;
        }
        return Objects.requireNonNull(index.floorEntry(number)).getValue();
    }

    /** Makes room for the number with a new chunk after a full one: an empty one if the number comes last. */
    private Chunk<M> split(Chunk<M> full, long number) {
        int moved = number > full.at(full.to - 1).sequenceNumber() ? 0 : CHUNK_CAPACITY / 2;
        full.to -= moved;
        Chunk<M> upper = new Chunk<>(
                moved == 0
                        ? full.at(full.to - 1).sequenceNumber() + 1
                        : full.at(full.to).sequenceNumber(),
                CHUNK_CAPACITY);
        System.arraycopy(full.items, full.to, upper.items, 0, moved);
        Arrays.fill(full.items, full.to, full.to + moved, null);
        upper.to = moved;
        upper.ceiling = full.ceiling;
        upper.previous = full;
        upper.next = full.next;
        if (full.next == null) {
            tail = upper;
        } else {
            full.next.previous = upper;
        }
        full.next = upper;
        if (index == null) {
            index = new TreeMap<>();
        }
        index.put(upper.floor, upper);
        return upper;
    }

    private void unlink(Chunk<M> empty) {
        Chunk<M> previous = empty.previous;
        Chunk<M> next = empty.next;
        if (previous != null) {
            Objects.requireNonNull(index).remove(empty.floor);
            previous.next = next;
            if (next == null) {
                tail = previous;
            } else {
                next.previous = previous;
            }
        } else if (next != null) {
            Objects.requireNonNull(index).remove(next.floor);
            next.floor = Long.MIN_VALUE;
            next.previous = null;
            head = next;
        }
    }

    /** What a set holds. It is a class, since storing into an array of an interface type is several times as slow. */
    public abstract static class Numbered extends DeadlineHeap.Entry {
        private final long sequenceNumber;

        protected Numbered(long sequenceNumber) {
            this.sequenceNumber = sequenceNumber;
        }

        public final long sequenceNumber() {
            return sequenceNumber;
        }
    }

    private static final class Chunk<M extends Numbered> {
        long floor;

        /** No message here has a greater number, so appending need not read any. */
        long ceiling = Long.MIN_VALUE;

        @Nullable
        Numbered[] items;

        int from;
        int to;

        @Nullable
        Chunk<M> previous;

        @Nullable
        Chunk<M> next;

        Chunk(long floor, int capacity) {
            this.floor = floor;
            items = new Numbered[capacity];
        }

        @SuppressWarnings("unchecked") // Only insert() stores messages.
        M at(int position) {
            return (M) Objects.requireNonNull(items[position]);
        }

        /** Returns the position of the first message whose number is at least the given one. */
        int positionOf(long number) {
            if (from == to || number <= at(from).sequenceNumber()) {
                return from;
            }
            if (number > at(to - 1).sequenceNumber()) {
                return to;
            }
            int low = from + 1;
            int high = to - 1;
            while (low < high) {
                int middle = (low + high) >>> 1;
                if (at(middle).sequenceNumber() < number) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            return low;
        }

        /**
         * A place is used once, and an array that is used up is replaced. So a busy set's array is always young, and the
         * garbage collector need not note each message that is stored in it.
         */
        void insert(M message) {
            if (to == items.length) {
                items = Arrays.copyOfRange(items, from, from + Math.min(CHUNK_CAPACITY, 2 * (to - from) + 16));
                to -= from;
                from = 0;
            }
            int position = message.sequenceNumber() > ceiling ? to : positionOf(message.sequenceNumber());
            ceiling = Math.max(ceiling, message.sequenceNumber());
            if (position < to) {
                System.arraycopy(items, position, items, position + 1, to - position);
            }
            items[position] = message;
            to++;
        }

        /** Looks for the object and not its number, since reading the numbers would miss the cache at every step. */
        @SuppressWarnings("ReferenceEquality")
        void delete(M message) {
            int position = from;
            while (items[position] != message) {
                position++;
            }
            if (position > from) {
                System.arraycopy(items, from, items, from + 1, position - from);
            }
            items[from++] = null;
        }
    }
}
