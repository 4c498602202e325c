package io.pocketbus.core.engine;

import io.pocketbus.AmqpMessageBodyType;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.spi.Plumbing;

/**
 * What a queue, or a topic with its subscriptions, takes up: in message bytes, which count against its size quota
 * (ENT-12), and in an estimate of the heap, which counts against the memory budget.
 */
final class Storage {
    /** An entity or a rule with its empty structures. */
    static final int DEFINITION_WEIGHT = 2048;
    /** A session's structures and its holder's, which a message with a session id may bring into being. */
    static final int SESSION_WEIGHT = 896;

    /** The message, its record, its lock and its places in the indexes. */
    private static final int MESSAGE_WEIGHT = 256;
    /** The objects behind a property's name and value. */
    private static final int PROPERTY_WEIGHT = 88;
    /** Lists and maps of boxed values take far more heap than their encoding. */
    private static final int STRUCTURED_BODY_FACTOR = 10;

    private final Broker broker;
    private long bytes;
    private long reservedBytes;
    private boolean roomIsAwaited;

    Storage(Broker broker) {
        this.broker = broker;
    }

    /** Returns the heap that a message takes when nothing shares its body. */
    static long weight(ServiceBusMessage message) {
        return copyWeight(message) + bodyWeight(message, bodyBytes(message));
    }

    /** Returns the heap that one more copy takes. Text is reckoned at two bytes a character. */
    static long copyWeight(ServiceBusMessage message) {
        return MESSAGE_WEIGHT
                + 2L * Plumbing.propertiesSize(message)
                + (long) PROPERTY_WEIGHT * message.applicationProperties().size();
    }

    long bytes() {
        return bytes;
    }

    /** Returns the bytes that are taken or promised to open transactions. */
    long committedBytes() {
        return bytes + reservedBytes;
    }

    void add(StoredMessage stored) {
        SharedBody shared = stored.sharedBody;
        account(stored, shared == null || shared.copies++ == 0, 1);
    }

    void remove(StoredMessage stored) {
        SharedBody shared = stored.sharedBody;
        account(stored, shared == null || --shared.copies == 0, -1);
    }

    /** Records a change in something that is not a message. */
    void change(long quotaBytes, long heapBytes) {
        bytes += quotaBytes;
        broker.memory.add(heapBytes);
        if (roomIsAwaited && quotaBytes < 0) {
            roomIsAwaited = false;
            broker.forwarder.retryStalled();
        }
    }

    /** Holds room for a transaction, or with negative numbers gives it back. */
    void reserve(long quotaBytes, long heapBytes) {
        reservedBytes += quotaBytes;
        bytes -= quotaBytes;
        change(quotaBytes, heapBytes);
    }

    /** Has stalled dead letters tried again when something is freed here (FWD-11). */
    void awaitRoom() {
        roomIsAwaited = true;
    }

    private void account(StoredMessage stored, boolean withBody, int sign) {
        ServiceBusMessage message = stored.message;
        long body = 0;
        if (withBody) {
            body = stored.sharedBody == null ? bodyBytes(message) : stored.sharedBody.bytes;
        }
        change(
                sign * (Plumbing.propertiesSize(message) + body),
                sign * (copyWeight(message) + bodyWeight(message, body)));
    }

    private static int bodyBytes(ServiceBusMessage message) {
        return message.sizeInBytes() - Plumbing.propertiesSize(message);
    }

    private static long bodyWeight(ServiceBusMessage message, long size) {
        return message.bodyType() == AmqpMessageBodyType.DATA ? size : STRUCTURED_BODY_FACTOR * size;
    }

    /** Counts the stored copies of one message that was sent to a topic. */
    static final class SharedBody {
        /** Measured once: a copy that is changed loses its size on the wire, and would give back another amount. */
        private final int bytes;

        private int copies;

        SharedBody(ServiceBusMessage original) {
            bytes = bodyBytes(original);
        }
    }
}
