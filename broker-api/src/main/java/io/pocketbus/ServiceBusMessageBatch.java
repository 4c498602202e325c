package io.pocketbus;

import io.pocketbus.spi.SenderLink;
import java.util.ArrayList;
import java.util.List;

/** Collects as many messages as fit into one send. Get one from {@link ServiceBusSender#createMessageBatch()}. */
public final class ServiceBusMessageBatch {
    private final List<ServiceBusMessage> messages = new ArrayList<>();
    private final int maxSizeInBytes;
    private final int maxCount;
    private final int bytesPerMessage;
    private int sizeInBytes;

    ServiceBusMessageBatch(SenderLink.Limits limits, int maxSizeInBytes) {
        if (maxSizeInBytes < 1 || maxSizeInBytes > limits.maxBatchBytes()) {
            throw new IllegalArgumentException("maxSizeInBytes must be from 1 to the entity's limit of "
                    + limits.maxBatchBytes() + ", but was " + maxSizeInBytes + ".");
        }
        this.maxSizeInBytes = maxSizeInBytes;
        maxCount = limits.maxBatchCount();
        bytesPerMessage = limits.bytesPerBatchedMessage();
    }

    /** Adds the message if it fits, and tells whether it did. */
    public synchronized boolean tryAddMessage(ServiceBusMessage message) {
        if (message.sizeInBytes() > maxSizeInBytes - sizeInBytes - bytesPerMessage || messages.size() == maxCount) {
            return false;
        }
        messages.add(message);
        sizeInBytes += message.sizeInBytes() + bytesPerMessage;
        return true;
    }

    /**
     * Adds the message.
     *
     * @throws MessageSizeExceededException if it does not fit; the batch is then unchanged
     */
    public synchronized void addMessage(ServiceBusMessage message) {
        if (!tryAddMessage(message)) {
            throw new MessageSizeExceededException("A message of " + message.sizeInBytes() + " bytes does not fit a"
                    + " batch that holds " + sizeInBytes + " of " + maxSizeInBytes + " bytes and " + messages.size()
                    + " of " + maxCount + " messages. "
                    + (messages.isEmpty() ? "Make the message smaller." : "Send this batch and start another."));
        }
    }

    /** Returns the number of messages. */
    public synchronized int size() {
        return messages.size();
    }

    /** Tells whether the batch has no messages. */
    public synchronized boolean isEmpty() {
        return messages.isEmpty();
    }

    /** Returns the size of the messages together. */
    public synchronized int sizeInBytes() {
        return sizeInBytes;
    }

    /** Returns the most that the batch takes. */
    public int maxSizeInBytes() {
        return maxSizeInBytes;
    }

    @Override
    public synchronized String toString() {
        return "ServiceBusMessageBatch[" + messages.size() + " messages, " + sizeInBytes + " bytes]";
    }

    synchronized List<ServiceBusMessage> messages() {
        return List.copyOf(messages);
    }
}
