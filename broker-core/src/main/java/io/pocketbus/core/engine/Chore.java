package io.pocketbus.core.engine;

import java.util.Iterator;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A job over any number of one entity's messages, locks or sessions. What does not fit the present {@link Slice} is
 * left on the {@link Agenda}, where it comes before anything else can happen to that entity: so it still looks atomic.
 *
 * @param <T> what the job handles
 */
final class Chore<T> extends Alarm {
    private final Destination root;
    private final Supplier<@Nullable T> next;
    private final Consumer<T> action;

    private Chore(Destination root, Supplier<@Nullable T> next, Consumer<T> action) {
        super(root.broker);
        this.root = root;
        this.next = next;
        this.action = action;
    }

    /** Applies the action to what {@code next} gives until it gives null, after the chores that were started earlier. */
    static <T> void start(Destination root, Supplier<@Nullable T> next, Consumer<T> action) {
        new Chore<>(root, next, action).ring();
    }

    static <T> void start(Destination root, Iterator<T> items, Consumer<T> action) {
        start(root, () -> items.hasNext() ? items.next() : null, action);
    }

    @Override
    Destination root() {
        return root;
    }

    @Override
    Agenda.Turn turn() {
        return Agenda.Turn.CHORE;
    }

    @Override
    void ring() {
        while (!broker.slice.isSpent()) {
            T item = next.get();
            if (item == null) {
                return;
            }
            action.accept(item);
            broker.slice.spend(1);
        }
        ringBy(broker.now);
    }
}
