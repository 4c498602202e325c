package io.pocketbus.core.jms;

import io.pocketbus.ServiceBusReceiveMode;
import org.jspecify.annotations.Nullable;

/**
 * What a JMS consumer or browser asks for.
 *
 * @param destination where from
 * @param mode whether it will settle what it gets
 * @param browses whether it only looks
 * @param selector empty if it has none
 * @param noLocal whether it asks not to get what its own connection has sent
 * @param subscription null on a queue, and for a topic's plain consumer
 */
public record ConsumerRequest(
        JmsDestination destination,
        ServiceBusReceiveMode mode,
        boolean browses,
        String selector,
        boolean noLocal,
        @Nullable Subscription subscription) {
    /**
     * A subscription that has a name.
     *
     * @param name as the application gave it
     * @param durable whether it outlives its consumers
     * @param shared whether it may have several consumers
     * @param global whether it belongs to no client id
     */
    public record Subscription(String name, boolean durable, boolean shared, boolean global) {}
}
