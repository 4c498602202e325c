package io.pocketbus.core.collect;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A first-in, first-out list whose members carry their own links, so any of them can leave in O(1). */
public final class Chain<T extends Chain.Link<T>> {
    private @Nullable T first;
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
        if (first == null) {
            first = member;
        } else {
            T last = Objects.requireNonNull(link(first).previous);
            link(last).next = member;
            link(member).previous = last;
        }
        link(first).previous = member;
    }

    /** Tells whether a member that can only be in this chain is in it. */
    public boolean contains(T member) {
        return link(member).previous != null;
    }

    @SuppressWarnings("ReferenceEquality")
    public void remove(T member) {
        size--;
        T previous = Objects.requireNonNull(link(member).previous);
        T next = link(member).next;
        if (member == first) {
            first = next;
        } else {
            link(previous).next = next;
        }
        T follower = next == null ? first : next;
        if (follower != null) {
            link(follower).previous = previous;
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
        /** For the first member, this is the last. */
        private @Nullable T previous;

        private @Nullable T next;

        protected Link() {}
    }
}
