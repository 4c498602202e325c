package io.pocketbus.core;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a queue, topic or subscription is doing. Each message is in one of the five counts. A topic holds only scheduled
 * messages; the rest are in the figures of its subscriptions.
 *
 * @param entityPath the queue, topic or subscription
 * @param available how many messages wait for a receiver, those included that have expired and await their removal
 * @param locked how many have been delivered and not settled
 * @param deferred how many are set aside until they are asked for by number
 * @param scheduled how many are held back until their time
 * @param deadLettered how many lie in its two dead-letter queues
 * @param oldestAge how long ago the oldest available, locked or deferred message was enqueued; zero if there is none
 * @param consumers how many open receivers have asked it for messages, hold one of its sessions, or wait for one
 * @param lastError the latest exception of a processor's handler there, if there has been one
 */
public record EntityFigures(
        String entityPath,
        long available,
        long locked,
        long deferred,
        long scheduled,
        long deadLettered,
        Duration oldestAge,
        int consumers,
        @Nullable HandlerError lastError) {
    /** Returns how many messages are still to be processed: all but the dead letters. */
    public long unfinished() {
        return available + locked + deferred + scheduled;
    }

    /**
     * An exception that a handler threw.
     *
     * @param time when, on the namespace's clock
     * @param messageId the message that it was handling, if any
     * @param description the exception's class and the start of its message
     */
    public record HandlerError(Instant time, @Nullable String messageId, String description) {}
}
