package io.pocketbus.spi;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Receives from one queue, subscription or sub-queue, or from one session of it. */
public interface ReceiverLink {
    /** Checks that this link may receive from the entity. */
    CompletableFuture<Void> attach();

    /**
     * Gives from one to {@code maxCount} messages, waiting without a limit for the first. Waiting calls are served in
     * the order they came. The caller times out by cancelling the future; if {@code cancel} returns false, the future
     * has its result and the caller must pass the messages on or {@link #release} them.
     */
    CompletableFuture<List<Delivery>> receive(int maxCount);

    /**
     * Like {@link #receive}, for a caller who will not wait. A back end that knows at once that it has no message gives
     * an empty list, which spares it a waiting call to be cancelled.
     */
    default CompletableFuture<List<Delivery>> poll(int maxCount) {
        return receive(maxCount);
    }

    /**
     * Like {@link #receive}, for a prefetch buffer, which will ask again at once. A back end that would wait a moment
     * for more messages does not, once it has {@code enough}.
     */
    default CompletableFuture<List<Delivery>> receiveAhead(int maxCount, int enough) {
        return receive(maxCount);
    }

    /**
     * Takes back messages that never reached the application, in either receive mode, without counting a delivery. It
     * works on a closed link too, and ignores a message whose lock has ended.
     */
    void release(List<Delivery> deliveries);

    /** Shows up to {@code maxCount} messages whose sequence number is at least the given one. */
    CompletableFuture<List<Delivery>> peek(long fromSequenceNumber, int maxCount);

    /** Gives all of the deferred messages, in the link's receive mode, or none. */
    CompletableFuture<List<Delivery>> receiveDeferred(List<Long> sequenceNumbers);

    /**
     * Deletes up to {@code maxCount} messages that were enqueued before the given time and that nobody has locked, and
     * gives how many it deleted.
     */
    CompletableFuture<Integer> deleteMessages(int maxCount, Instant enqueuedBefore);

    /** Settles a message that any link to this entity received under a lock. */
    CompletableFuture<Void> settle(Delivery delivery, Settlement settlement, @Nullable Transaction transaction);

    /** Restarts a message's lock and gives its new end. */
    CompletableFuture<Instant> renewLock(Delivery delivery);

    /**
     * Finds a locked message of this entity, for a caller that has only its token.
     *
     * @throws io.pocketbus.MessageLockLostException if no message is locked with it
     */
    Delivery findLocked(UUID lockToken);

    /** Returns the session that this link was accepted for, if any. */
    @Nullable
    SessionLock session();

    /**
     * Fails the waiting receives with {@link io.pocketbus.ClosedException} and frees the session. Message locks outside a
     * session run on (LCK-9).
     */
    void close();
}
