package io.pocketbus.core.delivery;

import io.pocketbus.spi.Delivery;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A JMS receiver's own way to choose its messages, in place of taking the next that is available. */
public interface Choice {
    /** Gives up to so many messages of a sub-queue without sessions, or else waits if asked to. */
    CompletableFuture<List<Delivery>> receive(MessageStore store, Receiver receiver, int maxCount, boolean waits);

    /** Notes that its receiver has closed. */
    default void close() {}
}
