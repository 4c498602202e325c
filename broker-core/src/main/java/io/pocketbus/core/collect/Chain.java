package io.pocketbus.core.collect;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A first-in, first-out list whose members carry their own links, so any of them can leave in O(1). */
public final class Chain<T extends Chain.Link<T>> {
    private @Nullable T first;
    private @Nullable T last;
    private int size;

    public @Nullable T first() {
        return first;
    }

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return first == null;
    }

    public void add(T member) {
        size++;
        link(member).previous = last;
        if (last == null) {
            first = member;
        } else {
            link(last).next = member;
        }
        last = member;
    }

    /** Tells whether a member that can only be in this chain is in it. */
    @SuppressWarnings("ReferenceEquality")
    public boolean contains(T member) {
        return link(member).previous != null || first == member;
    }

    public void remove(T member) {
        size--;
        T previous = link(member).previous;
        T next = link(member).next;
        if (previous == null) {
            first = next;
        } else {
            link(previous).next = next;
        }
        if (next == null) {
            last = previous;
        } else {
            link(next).previous = previous;
        }
        link(member).previous = null;
        link(member).next = null;
    }

    /** Returns a copy, for callers that change the chain as they go. */
    public List<T> toList() {
        List<T> members = new ArrayList<>();
        for (T member = first; member != null; member = link(member).next) {
            members.add(member);
        }
        return members;
    }

    private Link<T> link(T member) {
        return member;
    }

    /**
     * What a chain holds.
     *
     * @param <T> the member's own type
     */
    public abstract static class Link<T> {
        private @Nullable T previous;
        private @Nullable T next;

        protected Link() {}
    }
}
