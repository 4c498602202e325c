package io.pocketbus.admin;

import java.time.Instant;

/**
 * What a queue holds at one moment.
 *
 * @param name the name, spelled as it was created
 * @param totalMessageCount the sum of the other counts
 * @param activeMessageCount messages not yet settled for good, including locked, deferred and expired ones not yet removed
 * @param deadLetterMessageCount messages in the dead-letter queue
 * @param scheduledMessageCount messages waiting for their scheduled time
 * @param transferMessageCount messages waiting to be forwarded
 * @param transferDeadLetterMessageCount messages in the transfer dead-letter queue
 * @param sizeInBytes the space that its messages take
 * @param createdAt when it was created
 * @param updatedAt when its settings last changed
 * @param accessedAt when it was last used for messaging
 */
public record QueueRuntimeProperties(
        String name,
        long totalMessageCount,
        long activeMessageCount,
        long deadLetterMessageCount,
        long scheduledMessageCount,
        long transferMessageCount,
        long transferDeadLetterMessageCount,
        long sizeInBytes,
        Instant createdAt,
        Instant updatedAt,
        Instant accessedAt) {}
