package io.pocketbus.admin;

import java.time.Instant;

/**
 * What a subscription holds at one moment. Scheduled messages are counted by its topic.
 *
 * @param topicName the name of its topic
 * @param name the name, spelled as it was created
 * @param totalMessageCount the sum of the other counts
 * @param activeMessageCount messages not yet settled for good, including locked, deferred and expired ones not yet removed
 * @param deadLetterMessageCount messages in the dead-letter queue
 * @param transferMessageCount messages waiting to be forwarded
 * @param transferDeadLetterMessageCount messages in the transfer dead-letter queue
 * @param createdAt when it was created
 * @param updatedAt when its settings last changed
 * @param accessedAt when it was last used for messaging
 */
public record SubscriptionRuntimeProperties(
        String topicName,
        String name,
        long totalMessageCount,
        long activeMessageCount,
        long deadLetterMessageCount,
        long transferMessageCount,
        long transferDeadLetterMessageCount,
        Instant createdAt,
        Instant updatedAt,
        Instant accessedAt) {}
