package io.pocketbus.spi;

import io.pocketbus.ServiceBusMessage;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Sends to one queue or topic. The lists given to it are not empty, and nobody changes them afterwards. */
public interface SenderLink {
    /** Checks that the entity can be sent to, and gives its limits. */
    CompletableFuture<Limits> attach();

    /** Stores all of the messages in order, or none. */
    CompletableFuture<Void> send(List<ServiceBusMessage> messages, @Nullable Transaction transaction);

    /**
     * Completes when a send of these messages would not be refused for lack of room, and at once if the back end cannot
     * tell. It sets no room aside. The caller times out by cancelling the future.
     */
    default CompletableFuture<Void> whenRoom(List<ServiceBusMessage> messages) {
        return CompletableFuture.allOf();
    }

    /** Sends messages that each have a scheduled time, and gives the numbers by which they can be cancelled. */
    CompletableFuture<List<Long>> schedule(List<ServiceBusMessage> messages, @Nullable Transaction transaction);

    /** Deletes all of the scheduled messages, or none. */
    CompletableFuture<Void> cancelScheduled(List<Long> sequenceNumbers, @Nullable Transaction transaction);

    /** Frees what the link holds. */
    void close();

    /**
     * What one send may carry.
     *
     * @param maxMessageBytes the size of a single message
     * @param maxBatchBytes the sum of the sizes of several messages
     * @param maxBatchCount the number of messages
     * @param bytesPerBatchedMessage what the transport adds to the size of each message of a batch
     */
    record Limits(int maxMessageBytes, int maxBatchBytes, int maxBatchCount, int bytesPerBatchedMessage) {
        /** Limits for messages that take just their own size. */
        public Limits(int maxMessageBytes, int maxBatchBytes, int maxBatchCount) {
            this(maxMessageBytes, maxBatchBytes, maxBatchCount, 0);
        }
    }
}
