package io.pocketbus.core.entity;

import io.pocketbus.core.delivery.MessageStore;
import io.pocketbus.core.delivery.StoredMessage;

/** What an entity asks of routing, which lies above it. */
public interface Routes {
    /** Passes on a scheduled message whose time has come, and which its entity has let go of. */
    void activate(Destination at, StoredMessage due);

    /** Has the available messages of a sub-queue that forwards moved on, before the operation ends. */
    void forwardFrom(MessageStore source);

    /** Forgets a sub-queue whose entity has been deleted. */
    void forget(MessageStore source);
}
