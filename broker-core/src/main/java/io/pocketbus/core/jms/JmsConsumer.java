package io.pocketbus.core.jms;

import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;

/**
 * A consumer or browser in the engine.
 *
 * @param path the queue, subscription or dead-letter queue that it turned out to read
 * @param link gives its messages
 * @param leave gives up its place on a subscription; it is to be run once, after the link is closed
 */
public record JmsConsumer(EntityPath path, ReceiverLink link, Runnable leave) {}
