package io.pocketbus.core;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.core.trace.Story;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A message as an entity holds it, with what a peek does not show.
 *
 * @param entityPath the queue, topic, subscription or sub-queue that holds it
 * @param message the content; a dead letter's reason is among the application properties
 * @param sequenceNumber its number there
 * @param state whether it is active, deferred or scheduled
 * @param deliveryCount how many deliveries have counted
 * @param enqueuedTime when it was enqueued
 * @param expiresAt when its time to live ends
 * @param lockedUntil when its lock or its session's ends, if it has been delivered and not settled
 * @param expired whether its time to live has run out, so that a receive would expire it rather than deliver it
 */
public record HeldMessage(
        String entityPath,
        ServiceBusMessage message,
        long sequenceNumber,
        ServiceBusMessageState state,
        int deliveryCount,
        Instant enqueuedTime,
        Instant expiresAt,
        @Nullable Instant lockedUntil,
        boolean expired) {

    /** Says where the message is and in what state, without showing its body. */
    @Override
    public String toString() {
        return Story.describe(this);
    }
}
