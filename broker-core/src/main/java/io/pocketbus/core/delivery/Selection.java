package io.pocketbus.core.delivery;

import io.pocketbus.core.collect.MessageSet;
import io.pocketbus.core.rules.sql.Selector;
import io.pocketbus.core.runtime.Events;
import io.pocketbus.spi.Delivery;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A JMS selector on a sub-queue: its receiver gets the messages that it selects, and the rest stay (JMS-14). It passes
 * over the backlog once. A message that becomes available behind its cursor is judged as it does.
 */
public final class Selection implements Choice, AvailableMessages.Watcher {
    private final Selector selector;
    private @Nullable AvailableMessages available;

    /** The available messages before the cursor that are selected. */
    private MessageSet<StoredMessage> selected = new MessageSet<>();

    /** The first number that has not been looked at. */
    private long cursor;

    public Selection(Selector selector) {
        this.selector = selector;
    }

    @Override
    public CompletableFuture<List<Delivery>> receive(
            MessageStore store, Receiver receiver, int maxCount, boolean waits) {
        AvailableMessages from = watch(store.availableIn(null));
        if (next(store) != null || !waits) {
            return CompletableFuture.completedFuture(deliver(store, receiver, maxCount));
        }
        return new WaitingCall<List<Delivery>>(from.waiting(), receiver) {
            @Override
            boolean isSelective() {
                return true;
            }

            @Override
            boolean canBeServed() {
                return next(store) != null;
            }

            @Override
            List<Delivery> take() {
                return deliver(store, receiver, maxCount);
            }

            @Override
            void takeBack(List<Delivery> taken) {
                Receiving.release(taken);
            }
        }.await();
    }

    @Override
    public void close() {
        if (available != null) {
            available.unwatch(this);
            available = null;
        }
    }

    @Override
    public void added(StoredMessage stored) {
        if (stored.sequenceNumber() < cursor && selector.selects(stored.message())) {
            selected.add(stored);
        }
    }

    @Override
    public void removed(StoredMessage stored) {
        if (stored.sequenceNumber() < cursor && selected.get(stored.sequenceNumber()) != null) {
            selected.remove(stored);
        }
    }

    /** Starts afresh on the first receive, and when the entity has been deleted and created again. */
    private AvailableMessages watch(AvailableMessages current) {
        if (!current.equals(available)) {
            close();
            selected = new MessageSet<>();
            cursor = Long.MIN_VALUE;
            available = current;
            current.watch(this);
        }
        return current;
    }

    private List<Delivery> deliver(MessageStore store, Receiver receiver, int maxCount) {
        List<Delivery> deliveries = new ArrayList<>();
        while (deliveries.size() < maxCount) {
            StoredMessage next = next(store);
            if (next == null) {
                break;
            }
            deliveries.add(Lifecycle.deliver(store, next, receiver));
        }
        return deliveries;
    }

    private @Nullable StoredMessage next(MessageStore store) {
        AvailableMessages from = store.availableIn(null);
        Events events = store.context().events();
        while (selected.isEmpty()) {
            StoredMessage unseen = from.ceiling(cursor);
            if (unseen == null) {
                return null;
            }
            cursor = unseen.sequenceNumber() + 1;
            if (selector.selects(unseen.message())) {
                selected.add(unseen);
            } else if (events.isListening() && from.passedOver().isNews(selector.text(), unseen.sequenceNumber())) {
                events.passedOver(store, unseen, selector.text());
            }
        }
        return selected.first();
    }
}
