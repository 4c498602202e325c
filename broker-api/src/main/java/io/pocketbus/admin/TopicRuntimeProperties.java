package io.pocketbus.admin;

import java.time.Instant;

/**
 * What a topic holds at one moment. Active messages and dead letters are counted by its subscriptions.
 *
 * @param name the name, spelled as it was created
 * @param subscriptionCount its subscriptions
 * @param scheduledMessageCount messages waiting for their scheduled time
 * @param sizeInBytes the space that its messages take
 * @param sqlFilterCount its subscriptions' SQL, true and false filters
 * @param correlationFilterCount its subscriptions' correlation filters
 * @param createdAt when it was created
 * @param updatedAt when its settings last changed
 * @param accessedAt when it was last used for messaging
 */
public record TopicRuntimeProperties(
        String name,
        long subscriptionCount,
        long scheduledMessageCount,
        long sizeInBytes,
        long sqlFilterCount,
        long correlationFilterCount,
        Instant createdAt,
        Instant updatedAt,
        Instant accessedAt) {}
