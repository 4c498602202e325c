package io.pocketbus.core.memory;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.spi.Plumbing;

/** Upper estimates of the heap that things take, in bytes. Text is reckoned at two bytes a character. */
public final class Weights {
    /** An entity or a rule with its empty structures. */
    public static final int DEFINITION = 2048;

    /** A session's structures and its holder's, which a message with a session id may bring into being. */
    public static final int SESSION = 896;

    /** One entity's record of a message, with its lock and its places in the indexes. */
    public static final int RECORD = 176;

    /** A message's own object. */
    private static final int MESSAGE = 80;

    private Weights() {}

    /** Returns the heap of a stored message that shares nothing. */
    public static long ofStored(ServiceBusMessage message) {
        return RECORD + ofContent(message);
    }

    public static long ofContent(ServiceBusMessage message) {
        return withoutBody(message) + Plumbing.bodyHeapSize(message);
    }

    /** Returns the heap of a changed copy, which shares only its body. */
    public static long withoutBody(ServiceBusMessage message) {
        return MESSAGE + 2L * Plumbing.propertiesSize(message) + Plumbing.heapOverhead(message);
    }
}
