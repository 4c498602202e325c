package io.pocketbus.test;

import io.pocketbus.core.BrokerEvent;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.EntityPath;
import java.util.Arrays;

/** Assertions on what a dead-letter queue, or a transfer dead-letter queue, holds. */
public final class DeadLetterQueueAssert extends AbstractMessagesAssert<DeadLetterQueueAssert> {
    DeadLetterQueueAssert(Viewer viewer, EntityPath path) {
        super(viewer, path, DeadLetterQueueAssert.class);
    }

    /** Checks every message's dead-letter reason, in order. */
    public DeadLetterQueueAssert hasReasons(String... expected) {
        return has("reasons", Arrays.asList(expected), each(seen -> seen.property(Delivery.DEAD_LETTER_REASON)));
    }

    /** Goes on to the messages that ever arrived here, even those that have been consumed or forwarded. */
    public MessagesAssert everDeadLettered() {
        return history(BrokerEvent.Kind.DEAD_LETTERED);
    }

    /** Goes on to the messages that were ever completed here. */
    public MessagesAssert everCompleted() {
        return history(BrokerEvent.Kind.COMPLETED);
    }
}
