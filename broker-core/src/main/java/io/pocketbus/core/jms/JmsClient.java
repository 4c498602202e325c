package io.pocketbus.core.jms;

import java.time.Duration;
import java.util.function.Consumer;

/**
 * What a JMS client has said of itself on connecting.
 *
 * @param id its client id, or a random one if it has none
 * @param wantsJms2 whether it asks for JMS 2.0 mode, as Microsoft's library does
 * @param autoDelete the settings for the entities that it creates
 * @param requireManage throws unless it may create or delete the entity at the given path
 */
public record JmsClient(String id, boolean wantsJms2, AutoDelete autoDelete, Consumer<String> requireManage) {
    /**
     * How long the entities that a client creates may be idle.
     *
     * @param queues for a queue
     * @param topics for a topic
     * @param subscriptions for a durable subscription
     */
    public record AutoDelete(Duration queues, Duration topics, Duration subscriptions) {}
}
