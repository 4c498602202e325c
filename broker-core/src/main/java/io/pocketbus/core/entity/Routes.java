package io.pocketbus.core.entity;

import io.pocketbus.core.delivery.StoredMessage;
import io.pocketbus.core.delivery.SubQueues;

/** What an entity asks of the {@code Router}, which lies above this package, in {@code routing}. */
public interface Routes {
    /**
     * Passes on a scheduled message whose time has come, and which its entity has let go of.
     *
     * @param enqueuedAt when it counts as enqueued, and its time to live starts
     */
    void activate(Destination at, StoredMessage due, long enqueuedAt);

    SubQueues.Forwarding forwarder();
}
