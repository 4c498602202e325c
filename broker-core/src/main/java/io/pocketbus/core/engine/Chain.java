package io.pocketbus.core.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A first-in, first-out list whose members carry their own links, so any of them can leave in O(1). */
final class Chain<T extends Chain.Link<T>> {
    private @Nullable T first;
    private @Nullable T last;
    private int size;

    @Nullable
    T first() {
        return first;
    }

    int size() {
        return size;
    }

    boolean isEmpty() {
        return first == null;
    }

    void add(T member) {
        size++;
        member.previous = last;
        if (last == null) {
            first = member;
        } else {
            last.next = member;
        }
        last = member;
    }

    /** Tells whether a member that can only be in this chain is in it. */
    @SuppressWarnings("ReferenceEquality")
    boolean contains(T member) {
        return member.previous != null || first == member;
    }

    void remove(T member) {
        size--;
        T previous = member.previous;
        T next = member.next;
        if (previous == null) {
            first = next;
        } else {
            previous.next = next;
        }
        if (next == null) {
            last = previous;
        } else {
            next.previous = previous;
        }
        member.previous = null;
        member.next = null;
    }

    /** Returns a copy, for callers that change the chain as they go. */
    List<T> toList() {
        List<T> members = new ArrayList<>();
        for (T member = first; member != null; member = member.next) {
            members.add(member);
        }
        return members;
    }

    /** Gives the members in turn, from its first call on, and then null. Only the one just given may leave meanwhile. */
    Supplier<@Nullable T> cursor() {
        return new Supplier<>() {
            private boolean started;
            private @Nullable T following;

            @Override
            public @Nullable T get() {
                T member = started ? following : first;
                started = true;
                following = member == null ? null : member.next;
                return member;
            }
        };
    }

    abstract static class Link<T> {
        @Nullable
        T previous;

        @Nullable
        T next;
    }
}
