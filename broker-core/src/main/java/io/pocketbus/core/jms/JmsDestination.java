package io.pocketbus.core.jms;

import io.pocketbus.spi.EntityPath;

/**
 * A queue or topic as a JMS client names it.
 *
 * @param path its name; a subscription or a dead-letter queue is named as a queue with that path
 * @param isTopic whether the client takes it for a topic
 */
public record JmsDestination(EntityPath path, boolean isTopic) {
    /** Tells whether the path is a bare name, and not that of a subscription or a dead-letter queue. */
    boolean isTopLevel() {
        return path.subscription() == null && path.subQueue() == null;
    }
}
