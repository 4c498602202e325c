package io.pocketbus;

import static java.util.Objects.requireNonNull;

import io.pocketbus.internal.Arguments;
import io.pocketbus.internal.Calls;
import io.pocketbus.internal.Handover;
import io.pocketbus.internal.LockKeeper;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.SessionLock;
import io.pocketbus.spi.Settlement;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Receives and settles the messages of one queue, subscription, sub-queue or session. It is thread-safe.
 *
 * <p>A wait ends when its time has passed on the real clock or on the namespace's, whichever is first. An interrupt
 * ends it with a {@link ServiceBusException}, leaves the thread's flag set and loses no message. Closing the receiver
 * ends it with a {@link ClosedException}.
 *
 * <p>Settling a message, or renewing its lock, may fail with:
 *
 * <ul>
 *   <li>{@link MessageLockLostException} or {@link SessionLockLostException}, if the lock has ended;
 *   <li>{@link MessageAlreadySettledException};
 *   <li>{@link IllegalStateException}, if the message was peeked or deleted on receipt.
 * </ul>
 */
public final class ServiceBusReceiver extends EntityHandle implements Iterable<ServiceBusReceivedMessage> {
    private static final int PURGE_BATCH = 500;

    final ReceiverLink link;
    final MessageIntake intake;
    /** The automatic renewals that end when this receiver closes. */
    final Set<LockKeeper> lockKeepers = ConcurrentHashMap.newKeySet();

    private final ReceiverOptions options;
    private final @Nullable ServiceBusSession session;
    private final MessageSettler settler;
    private volatile long nextToPeek;

    ServiceBusReceiver(ServiceBusClient client, EntityPath path, ReceiverLink link, ReceiverOptions options) {
        super(client, path, options.clientIdentifier());
        this.link = link;
        this.options = options;
        SessionLock lock = link.session();
        session = lock == null ? null : new ServiceBusSession(this, lock);
        settler = new MessageSettler(this, link, session);
        intake = new MessageIntake(this, session == null ? options.autoLockRenewer() : null);
    }

    /** Returns the path of what is read, such as {@code events/Subscriptions/audit}. */
    public String entityPath() {
        return path.toString();
    }

    /** Returns whether messages are locked or deleted on receipt. */
    public ServiceBusReceiveMode receiveMode() {
        return options.receiveMode();
    }

    /** Returns the session that this receiver holds, or null if it is not a session receiver. */
    public @Nullable ServiceBusSession session() {
        return session;
    }

    /** Receives one message, waiting as {@link #receiveMessages(int)} does. */
    public List<ServiceBusReceivedMessage> receiveMessages() {
        return receiveMessages(1);
    }

    /** Receives up to {@code maxCount} messages, waiting for the receiver's {@code maxWaitTime} or else without limit. */
    public List<ServiceBusReceivedMessage> receiveMessages(int maxCount) {
        return receive(maxCount, options.maxWaitTime());
    }

    /**
     * Returns up to {@code maxCount} messages as soon as there is one, or an empty list after {@code maxWait}. {@link
     * Duration#ZERO} takes only what is there.
     */
    public List<ServiceBusReceivedMessage> receiveMessages(int maxCount, Duration maxWait) {
        return receive(maxCount, Arguments.notNegative("maxWait", maxWait));
    }

    /** As {@link #receiveMessagesAsync(int, Duration)}, waiting as {@link #receiveMessages(int)} does. */
    public CompletableFuture<List<ServiceBusReceivedMessage>> receiveMessagesAsync(int maxCount) {
        return receiveAsync(maxCount, options.maxWaitTime());
    }

    /**
     * As {@link #receiveMessages(int, Duration)}, without blocking. Ending this very future early, by {@code cancel},
     * {@code orTimeout} or the like, loses no message and counts no delivery. Ending a future derived from it does not
     * end the receive.
     */
    public CompletableFuture<List<ServiceBusReceivedMessage>> receiveMessagesAsync(int maxCount, Duration maxWait) {
        return receiveAsync(maxCount, Arguments.notNegative("maxWait", maxWait));
    }

    /**
     * Receives one message after another. The iteration ends when {@code maxWaitTime} passes without a message, which
     * leaves the receiver usable, or when the receiver is closed.
     */
    @Override
    public Iterator<ServiceBusReceivedMessage> iterator() {
        checkOpen();
        return new MessageIterator(this);
    }

    /** Shows the next message without locking it; see {@link #peekMessages(int)}. */
    public List<ServiceBusReceivedMessage> peekMessages() {
        return peekMessages(1);
    }

    /** Shows up to {@code maxCount} messages (at most 250) without locking them, going on after the last one peeked. */
    public List<ServiceBusReceivedMessage> peekMessages(int maxCount) {
        return peekMessages(maxCount, nextToPeek);
    }

    /** As {@link #peekMessages(int)}, starting at the given sequence number. Later peeks go on from there. */
    public List<ServiceBusReceivedMessage> peekMessages(int maxCount, long fromSequenceNumber) {
        return peeked(peek(maxCount, fromSequenceNumber));
    }

    /** As {@link #peekMessages(int)}, without blocking. */
    public CompletableFuture<List<ServiceBusReceivedMessage>> peekMessagesAsync(int maxCount) {
        return peekMessagesAsync(maxCount, nextToPeek);
    }

    /** As {@link #peekMessages(int, long)}, without blocking. */
    public CompletableFuture<List<ServiceBusReceivedMessage>> peekMessagesAsync(int maxCount, long fromSequenceNumber) {
        return Calls.async(scheduler(), () -> peek(maxCount, fromSequenceNumber), this::peeked);
    }

    /** As {@link #receiveDeferredMessages}, for one message. */
    public ServiceBusReceivedMessage receiveDeferredMessage(long sequenceNumber) {
        return receiveDeferredMessages(List.of(sequenceNumber)).get(0);
    }

    /**
     * Receives deferred messages by their sequence numbers, all or none, in the receiver's mode.
     *
     * @throws MessageNotFoundException if a number is unknown, or its message is locked, expired or not deferred
     */
    public List<ServiceBusReceivedMessage> receiveDeferredMessages(List<Long> sequenceNumbers) {
        return intake.await(requestDeferred(List.copyOf(sequenceNumbers)), null);
    }

    /** As {@link #receiveDeferredMessages}, without blocking. */
    public CompletableFuture<List<ServiceBusReceivedMessage>> receiveDeferredMessagesAsync(List<Long> sequenceNumbers) {
        return intake.async(Calls.start(() -> requestDeferred(List.copyOf(sequenceNumbers))), null);
    }

    /** As {@link #deleteMessages(int, Instant)}, for messages enqueued up to now. */
    public int deleteMessages(int maxCount) {
        return deleteMessages(maxCount, scheduler().now());
    }

    /**
     * Deletes up to {@code maxCount} available messages that were not enqueued after the given time, without receiving
     * them, and returns how many it deleted. Locked, deferred and scheduled messages stay.
     *
     * @throws UnsupportedOperationException through broker-azure, since Microsoft's Java SDK has no such call
     */
    public int deleteMessages(int maxCount, Instant enqueuedBefore) {
        checkOpen();
        Arguments.atLeast("maxCount", 1, maxCount);
        return Calls.await(link.deleteMessages(maxCount, requireNonNull(enqueuedBefore, "enqueuedBefore")));
    }

    /** As {@link #purgeMessages(Instant)}, for messages enqueued up to now. */
    public long purgeMessages() {
        return purgeMessages(scheduler().now());
    }

    /** Repeats {@link #deleteMessages(int, Instant)} until it finds nothing, and returns how many were deleted. */
    public long purgeMessages(Instant enqueuedBefore) {
        long total = 0;
        int deleted;
        do {
            deleted = deleteMessages(PURGE_BATCH, enqueuedBefore);
            total += deleted;
        } while (deleted > 0);
        return total;
    }

    /** Removes the message for good. */
    public void completeMessage(ServiceBusReceivedMessage message) {
        settler.settle(message, Settlement.COMPLETE, null);
    }

    /** Completes the message when the transaction commits. */
    public void completeMessage(ServiceBusReceivedMessage message, ServiceBusTransaction transaction) {
        settler.settle(message, Settlement.COMPLETE, requireNonNull(transaction));
    }

    /** Unlocks the message for another try, which counts as a delivery. */
    public void abandonMessage(ServiceBusReceivedMessage message) {
        settler.settle(message, MessageSettler.ABANDON, null);
    }

    /** Abandons the message when the transaction commits. */
    public void abandonMessage(ServiceBusReceivedMessage message, ServiceBusTransaction transaction) {
        settler.settle(message, MessageSettler.ABANDON, requireNonNull(transaction));
    }

    /** Abandons the message and adds or replaces application properties. */
    public void abandonMessage(
            ServiceBusReceivedMessage message, Map<String, ? extends @Nullable Object> propertiesToModify) {
        settler.settle(message, MessageSettler.abandon(propertiesToModify), null);
    }

    /** Abandons the message with new properties when the transaction commits. */
    public void abandonMessage(
            ServiceBusReceivedMessage message,
            Map<String, ? extends @Nullable Object> propertiesToModify,
            ServiceBusTransaction transaction) {
        settler.settle(message, MessageSettler.abandon(propertiesToModify), requireNonNull(transaction));
    }

    /** Sets the message aside until it is asked for by its sequence number. */
    public void deferMessage(ServiceBusReceivedMessage message) {
        settler.settle(message, MessageSettler.DEFER, null);
    }

    /** Defers the message when the transaction commits. */
    public void deferMessage(ServiceBusReceivedMessage message, ServiceBusTransaction transaction) {
        settler.settle(message, MessageSettler.DEFER, requireNonNull(transaction));
    }

    /** Defers the message and adds or replaces application properties. */
    public void deferMessage(
            ServiceBusReceivedMessage message, Map<String, ? extends @Nullable Object> propertiesToModify) {
        settler.settle(message, MessageSettler.defer(propertiesToModify), null);
    }

    /** Defers the message with new properties when the transaction commits. */
    public void deferMessage(
            ServiceBusReceivedMessage message,
            Map<String, ? extends @Nullable Object> propertiesToModify,
            ServiceBusTransaction transaction) {
        settler.settle(message, MessageSettler.defer(propertiesToModify), requireNonNull(transaction));
    }

    /** Moves the message to the dead-letter queue. */
    public void deadLetterMessage(ServiceBusReceivedMessage message) {
        settler.settle(message, MessageSettler.deadLetter(null, null, Map.of()), null);
    }

    /** Dead-letters the message when the transaction commits. */
    public void deadLetterMessage(ServiceBusReceivedMessage message, ServiceBusTransaction transaction) {
        settler.settle(message, MessageSettler.deadLetter(null, null, Map.of()), requireNonNull(transaction));
    }

    /** Dead-letters the message with a reason and a description, each of at most 4,096 characters. */
    public void deadLetterMessage(
            ServiceBusReceivedMessage message, @Nullable String reason, @Nullable String description) {
        settler.settle(message, MessageSettler.deadLetter(reason, description, Map.of()), null);
    }

    /** Dead-letters the message with a reason when the transaction commits. */
    public void deadLetterMessage(
            ServiceBusReceivedMessage message,
            @Nullable String reason,
            @Nullable String description,
            ServiceBusTransaction transaction) {
        settler.settle(message, MessageSettler.deadLetter(reason, description, Map.of()), requireNonNull(transaction));
    }

    /** Dead-letters the message with a reason, and adds or replaces application properties. */
    public void deadLetterMessage(
            ServiceBusReceivedMessage message,
            @Nullable String reason,
            @Nullable String description,
            Map<String, ? extends @Nullable Object> propertiesToModify) {
        settler.settle(message, MessageSettler.deadLetter(reason, description, propertiesToModify), null);
    }

    /** Dead-letters the message with a reason and new properties when the transaction commits. */
    public void deadLetterMessage(
            ServiceBusReceivedMessage message,
            @Nullable String reason,
            @Nullable String description,
            Map<String, ? extends @Nullable Object> propertiesToModify,
            ServiceBusTransaction transaction) {
        settler.settle(
                message,
                MessageSettler.deadLetter(reason, description, propertiesToModify),
                requireNonNull(transaction));
    }

    /** Completes the message, without blocking. */
    public CompletableFuture<Void> completeMessageAsync(ServiceBusReceivedMessage message) {
        return settler.settleAsync(message, Settlement.COMPLETE, null);
    }

    /** Completes the message when the transaction commits, without blocking. */
    public CompletableFuture<Void> completeMessageAsync(
            ServiceBusReceivedMessage message, ServiceBusTransaction transaction) {
        return settler.settleAsync(message, Settlement.COMPLETE, requireNonNull(transaction));
    }

    /** Abandons the message, without blocking. */
    public CompletableFuture<Void> abandonMessageAsync(ServiceBusReceivedMessage message) {
        return settler.settleAsync(message, MessageSettler.ABANDON, null);
    }

    /** Abandons the message when the transaction commits, without blocking. */
    public CompletableFuture<Void> abandonMessageAsync(
            ServiceBusReceivedMessage message, ServiceBusTransaction transaction) {
        return settler.settleAsync(message, MessageSettler.ABANDON, requireNonNull(transaction));
    }

    /** Abandons the message with new properties, without blocking. */
    public CompletableFuture<Void> abandonMessageAsync(
            ServiceBusReceivedMessage message, Map<String, ? extends @Nullable Object> propertiesToModify) {
        return settler.settleAsync(message, MessageSettler.abandon(propertiesToModify), null);
    }

    /** Abandons the message with new properties when the transaction commits, without blocking. */
    public CompletableFuture<Void> abandonMessageAsync(
            ServiceBusReceivedMessage message,
            Map<String, ? extends @Nullable Object> propertiesToModify,
            ServiceBusTransaction transaction) {
        return settler.settleAsync(message, MessageSettler.abandon(propertiesToModify), requireNonNull(transaction));
    }

    /** Defers the message, without blocking. */
    public CompletableFuture<Void> deferMessageAsync(ServiceBusReceivedMessage message) {
        return settler.settleAsync(message, MessageSettler.DEFER, null);
    }

    /** Defers the message when the transaction commits, without blocking. */
    public CompletableFuture<Void> deferMessageAsync(
            ServiceBusReceivedMessage message, ServiceBusTransaction transaction) {
        return settler.settleAsync(message, MessageSettler.DEFER, requireNonNull(transaction));
    }

    /** Defers the message with new properties, without blocking. */
    public CompletableFuture<Void> deferMessageAsync(
            ServiceBusReceivedMessage message, Map<String, ? extends @Nullable Object> propertiesToModify) {
        return settler.settleAsync(message, MessageSettler.defer(propertiesToModify), null);
    }

    /** Defers the message with new properties when the transaction commits, without blocking. */
    public CompletableFuture<Void> deferMessageAsync(
            ServiceBusReceivedMessage message,
            Map<String, ? extends @Nullable Object> propertiesToModify,
            ServiceBusTransaction transaction) {
        return settler.settleAsync(message, MessageSettler.defer(propertiesToModify), requireNonNull(transaction));
    }

    /** Dead-letters the message, without blocking. */
    public CompletableFuture<Void> deadLetterMessageAsync(ServiceBusReceivedMessage message) {
        return settler.settleAsync(message, MessageSettler.deadLetter(null, null, Map.of()), null);
    }

    /** Dead-letters the message when the transaction commits, without blocking. */
    public CompletableFuture<Void> deadLetterMessageAsync(
            ServiceBusReceivedMessage message, ServiceBusTransaction transaction) {
        return settler.settleAsync(
                message, MessageSettler.deadLetter(null, null, Map.of()), requireNonNull(transaction));
    }

    /** Dead-letters the message with a reason, without blocking. */
    public CompletableFuture<Void> deadLetterMessageAsync(
            ServiceBusReceivedMessage message, @Nullable String reason, @Nullable String description) {
        return settler.settleAsync(message, MessageSettler.deadLetter(reason, description, Map.of()), null);
    }

    /** Dead-letters the message with a reason when the transaction commits, without blocking. */
    public CompletableFuture<Void> deadLetterMessageAsync(
            ServiceBusReceivedMessage message,
            @Nullable String reason,
            @Nullable String description,
            ServiceBusTransaction transaction) {
        return settler.settleAsync(
                message, MessageSettler.deadLetter(reason, description, Map.of()), requireNonNull(transaction));
    }

    /** Dead-letters the message with a reason and new properties, without blocking. */
    public CompletableFuture<Void> deadLetterMessageAsync(
            ServiceBusReceivedMessage message,
            @Nullable String reason,
            @Nullable String description,
            Map<String, ? extends @Nullable Object> propertiesToModify) {
        return settler.settleAsync(message, MessageSettler.deadLetter(reason, description, propertiesToModify), null);
    }

    /** Dead-letters the message with a reason and new properties when the transaction commits, without blocking. */
    public CompletableFuture<Void> deadLetterMessageAsync(
            ServiceBusReceivedMessage message,
            @Nullable String reason,
            @Nullable String description,
            Map<String, ? extends @Nullable Object> propertiesToModify,
            ServiceBusTransaction transaction) {
        return settler.settleAsync(
                message,
                MessageSettler.deadLetter(reason, description, propertiesToModify),
                requireNonNull(transaction));
    }

    /**
     * Restarts a message's lock and returns its new end.
     *
     * @throws IllegalStateException on a session receiver, where it is the session's lock that must be renewed
     */
    public Instant renewMessageLock(ServiceBusReceivedMessage message) {
        return renewed(message, Calls.start(() -> requestRenewal(message)));
    }

    /** As {@link #renewMessageLock}, without blocking. */
    public CompletableFuture<Instant> renewMessageLockAsync(ServiceBusReceivedMessage message) {
        return Calls.async(scheduler(), () -> requestRenewal(message), renewal -> renewed(message, renewal));
    }

    /**
     * Closes the receiver, which wakes its waiting calls and frees its session. Outside a session, unsettled messages
     * stay locked until their locks expire. A message that becomes available after this returns goes to other
     * receivers; over a network that takes a round trip. Closing twice is harmless.
     */
    @Override
    public void close() {
        closeNow();
        client.awaitClosedLinks();
    }

    @Override
    void closeNow() {
        if (markClosed()) {
            lockKeepers.forEach(LockKeeper::stop);
            link.close();
        }
    }

    CompletableFuture<Instant> requestRenewal(ServiceBusReceivedMessage message) {
        if (session != null) {
            throw new IllegalStateException(
                    "A session's messages have no locks of their own. Call session().renewLock() instead.");
        }
        checkOpen();
        return link.renewLock(message.lockedDelivery());
    }

    private List<ServiceBusReceivedMessage> receive(int maxCount, @Nullable Duration maxWait) {
        if (Thread.currentThread().isInterrupted()) {
            throw Handover.interrupted();
        }
        try {
            return intake.await(request(maxCount, maxWait), maxWait);
        } catch (SessionLockLostException e) {
            throw session == null ? e : session.explain(e);
        }
    }

    private CompletableFuture<List<ServiceBusReceivedMessage>> receiveAsync(int maxCount, @Nullable Duration maxWait) {
        return intake.async(Calls.start(() -> request(maxCount, maxWait)), maxWait);
    }

    private CompletableFuture<List<Delivery>> request(int maxCount, @Nullable Duration maxWait) {
        checkOpen();
        intake.checkRenewerOpen();
        Arguments.atLeast("maxCount", 1, maxCount);
        return maxWait != null && maxWait.isZero() ? link.poll(maxCount) : link.receive(maxCount);
    }

    private CompletableFuture<List<Delivery>> requestDeferred(List<Long> numbers) {
        checkOpen();
        intake.checkRenewerOpen();
        return numbers.isEmpty()
                ? CompletableFuture.completedFuture(List.of())
                : intake.cancellable(link.receiveDeferred(numbers));
    }

    private CompletableFuture<List<Delivery>> peek(int maxCount, long from) {
        checkOpen();
        if (from < 0) {
            throw new IllegalArgumentException("fromSequenceNumber must not be negative, but was " + from + ".");
        }
        return link.peek(from, Arguments.atLeast("maxCount", 1, maxCount));
    }

    private List<ServiceBusReceivedMessage> peeked(CompletableFuture<List<Delivery>> peek) {
        List<Delivery> deliveries = Calls.await(peek);
        if (!deliveries.isEmpty()) {
            nextToPeek = deliveries.get(deliveries.size() - 1).sequenceNumber() + 1;
        }
        return MessageIntake.wrap(deliveries, null);
    }

    private static Instant renewed(ServiceBusReceivedMessage message, CompletableFuture<Instant> renewal) {
        try {
            Instant lockEnd = Calls.await(renewal);
            message.renewedUntil(lockEnd);
            return lockEnd;
        } catch (MessageLockLostException e) {
            throw message.explain(e);
        }
    }
}
