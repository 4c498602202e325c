package io.pocketbus.core.delivery;

import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.core.rules.sql.Selector;
import io.pocketbus.spi.Delivery;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A JMS browser: it shows each active message that its selector selects once, in order, and changes nothing (JMS-15).
 * Locked messages are among them, as in a peek. Scheduled, deferred and expired ones are not.
 */
public final class Browsing implements Choice {
    private final Selector selector;
    private long cursor = Long.MIN_VALUE;

    public Browsing(Selector selector) {
        this.selector = selector;
    }

    /** A browser that has reached the end is not told of later messages, so its wait lasts until it is cancelled. */
    @Override
    public CompletableFuture<List<Delivery>> receive(
            MessageStore store, Receiver receiver, int maxCount, boolean waits) {
        List<Delivery> shown = new ArrayList<>();
        while (shown.size() < maxCount) {
            StoredMessage next = store.messages().ceiling(cursor);
            if (next == null) {
                break;
            }
            cursor = next.sequenceNumber() + 1;
            if (next.state().shown() == ServiceBusMessageState.ACTIVE
                    && !store.hasExpired(next)
                    && selector.selects(next.message())) {
                shown.add(Snapshot.ofPeeked(store, next));
            }
        }
        return shown.isEmpty() && waits ? new CompletableFuture<>() : CompletableFuture.completedFuture(shown);
    }
}
