package io.pocketbus;

import static java.util.Objects.requireNonNull;

import io.pocketbus.internal.Arguments;
import io.pocketbus.internal.Calls;
import io.pocketbus.internal.PatientSend;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.SenderLink;
import io.pocketbus.spi.Transaction;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Sends messages to one queue or topic. It is thread-safe. Several messages in one call are stored in order, all or
 * none, and an empty list does nothing. A call may fail with:
 *
 * <ul>
 *   <li>{@link MessagingEntityNotFoundException} or {@link MessagingEntityDisabledException};
 *   <li>{@link MessageSizeExceededException}, if a message, or the messages together, are too large;
 *   <li>{@link ServiceBusQuotaExceededException}, if the entity or the memory budget is full.
 * </ul>
 *
 * <p>Cancelling the future of an {@code Async} method does not take the messages back.
 */
public final class ServiceBusSender extends EntityHandle {
    private final SenderLink link;

    ServiceBusSender(ServiceBusClient client, EntityPath path, SenderLink link, @Nullable String identifier) {
        super(client, path, identifier);
        this.link = link;
    }

    /** Returns the name of the queue or topic. */
    public String entityName() {
        return path.toString();
    }

    /** Sends one message. */
    public void sendMessage(ServiceBusMessage message) {
        Calls.await(send(List.of(message), null));
    }

    /** Sends one message when the transaction commits. */
    public void sendMessage(ServiceBusMessage message, ServiceBusTransaction transaction) {
        sendMessages(List.of(message), transaction);
    }

    /** Sends the messages as one batch. */
    public void sendMessages(List<ServiceBusMessage> messages) {
        Calls.await(send(List.copyOf(messages), null));
    }

    /** Sends the messages when the transaction commits. */
    public void sendMessages(List<ServiceBusMessage> messages, ServiceBusTransaction transaction) {
        Calls.await(send(List.copyOf(messages), transaction.enlist(client)));
    }

    /** Sends the batch. */
    public void sendMessages(ServiceBusMessageBatch batch) {
        sendMessages(batch.messages());
    }

    /** Sends the batch when the transaction commits. */
    public void sendMessages(ServiceBusMessageBatch batch, ServiceBusTransaction transaction) {
        sendMessages(batch.messages(), transaction);
    }

    /** As {@link #sendMessagesWhenRoom}, for one message. */
    public void sendMessageWhenRoom(ServiceBusMessage message, Duration maxWait) {
        sendMessagesWhenRoom(List.of(message), maxWait);
    }

    /**
     * Sends the messages as one batch, first waiting while the entity or the memory budget is full. That slows a
     * producer to the pace of its consumers. The wait ends on the real clock, or sooner on virtual time.
     *
     * @throws ServiceBusQuotaExceededException if there is still no room when the wait has passed
     */
    public void sendMessagesWhenRoom(List<ServiceBusMessage> messages, Duration maxWait) {
        List<ServiceBusMessage> batch = List.copyOf(messages);
        Arguments.notNegative("maxWait", maxWait);
        checkOpen();
        if (!batch.isEmpty()) {
            new PatientSend(link, batch, scheduler()).run(maxWait, () -> sendMessages(batch));
        }
    }

    /** Sends one message, without blocking. */
    public CompletableFuture<Void> sendMessageAsync(ServiceBusMessage message) {
        return sendMessagesAsync(List.of(message));
    }

    /** Adds one message to the transaction, without blocking. */
    public CompletableFuture<Void> sendMessageAsync(ServiceBusMessage message, ServiceBusTransaction transaction) {
        return sendMessagesAsync(List.of(message), transaction);
    }

    /** Sends the messages as one batch, without blocking. */
    public CompletableFuture<Void> sendMessagesAsync(List<ServiceBusMessage> messages) {
        return Calls.async(scheduler(), () -> send(List.copyOf(messages), null));
    }

    /** Adds the messages to the transaction, without blocking. */
    public CompletableFuture<Void> sendMessagesAsync(
            List<ServiceBusMessage> messages, ServiceBusTransaction transaction) {
        return Calls.async(scheduler(), () -> send(List.copyOf(messages), transaction.enlist(client)));
    }

    /** Sends the batch, without blocking. */
    public CompletableFuture<Void> sendMessagesAsync(ServiceBusMessageBatch batch) {
        return sendMessagesAsync(batch.messages());
    }

    /** Adds the batch to the transaction, without blocking. */
    public CompletableFuture<Void> sendMessagesAsync(ServiceBusMessageBatch batch, ServiceBusTransaction transaction) {
        return sendMessagesAsync(batch.messages(), transaction);
    }

    /** Returns an empty batch that takes as much as one send to this entity can carry. */
    public ServiceBusMessageBatch createMessageBatch() {
        return largestBatch(attach());
    }

    /**
     * Returns an empty batch with a limit of your own.
     *
     * @throws IllegalArgumentException if the limit is not positive, or above the entity's
     */
    public ServiceBusMessageBatch createMessageBatch(int maxSizeInBytes) {
        return new ServiceBusMessageBatch(Calls.await(attach()), maxSizeInBytes);
    }

    /** As {@link #createMessageBatch()}, without blocking. */
    public CompletableFuture<ServiceBusMessageBatch> createMessageBatchAsync() {
        return Calls.async(scheduler(), this::attach, ServiceBusSender::largestBatch);
    }

    /** Sends a message that appears at the given time, and returns the number by which it can be cancelled. */
    public long scheduleMessage(ServiceBusMessage message, Instant time) {
        return scheduleMessages(List.of(message), time).get(0);
    }

    /** Sends messages that appear at the given time, and returns the numbers by which they can be cancelled. */
    public List<Long> scheduleMessages(List<ServiceBusMessage> messages, Instant time) {
        return Calls.await(schedule(messages, time, null));
    }

    /** As {@link #scheduleMessages(List, Instant)}, taking effect when the transaction commits. */
    public List<Long> scheduleMessages(
            List<ServiceBusMessage> messages, Instant time, ServiceBusTransaction transaction) {
        return Calls.await(schedule(messages, time, transaction.enlist(client)));
    }

    /** As {@link #scheduleMessages(List, Instant)}, without blocking. */
    public CompletableFuture<List<Long>> scheduleMessagesAsync(List<ServiceBusMessage> messages, Instant time) {
        return Calls.async(scheduler(), () -> schedule(messages, time, null));
    }

    /** As {@link #scheduleMessages(List, Instant, ServiceBusTransaction)}, without blocking. */
    public CompletableFuture<List<Long>> scheduleMessagesAsync(
            List<ServiceBusMessage> messages, Instant time, ServiceBusTransaction transaction) {
        return Calls.async(scheduler(), () -> schedule(messages, time, transaction.enlist(client)));
    }

    /** As {@link #cancelScheduledMessages(List)}, for one message. */
    public void cancelScheduledMessage(long sequenceNumber) {
        cancelScheduledMessages(List.of(sequenceNumber));
    }

    /**
     * Deletes scheduled messages, all or none.
     *
     * @throws MessageNotFoundException if a number is unknown, or its message has already appeared
     */
    public void cancelScheduledMessages(List<Long> sequenceNumbers) {
        Calls.await(cancel(List.copyOf(sequenceNumbers), null));
    }

    /** As {@link #cancelScheduledMessages(List)}, taking effect when the transaction commits. */
    public void cancelScheduledMessages(List<Long> sequenceNumbers, ServiceBusTransaction transaction) {
        Calls.await(cancel(List.copyOf(sequenceNumbers), transaction.enlist(client)));
    }

    /** As {@link #cancelScheduledMessages(List)}, without blocking. */
    public CompletableFuture<Void> cancelScheduledMessagesAsync(List<Long> sequenceNumbers) {
        return Calls.async(scheduler(), () -> cancel(List.copyOf(sequenceNumbers), null));
    }

    /** As {@link #cancelScheduledMessages(List, ServiceBusTransaction)}, without blocking. */
    public CompletableFuture<Void> cancelScheduledMessagesAsync(
            List<Long> sequenceNumbers, ServiceBusTransaction transaction) {
        return Calls.async(scheduler(), () -> cancel(List.copyOf(sequenceNumbers), transaction.enlist(client)));
    }

    /** Closes the sender. Closing twice is harmless. */
    @Override
    public void close() {
        if (markClosed()) {
            link.close();
        }
    }

    private CompletableFuture<SenderLink.Limits> attach() {
        checkOpen();
        return link.attach();
    }

    private CompletableFuture<Void> send(List<ServiceBusMessage> messages, @Nullable Transaction transaction) {
        checkOpen();
        return messages.isEmpty() ? CompletableFuture.completedFuture(null) : link.send(messages, transaction);
    }

    private CompletableFuture<List<Long>> schedule(
            List<ServiceBusMessage> messages, Instant time, @Nullable Transaction transaction) {
        checkOpen();
        requireNonNull(time, "time");
        List<ServiceBusMessage> timed = new ArrayList<>(messages.size());
        for (ServiceBusMessage message : messages) {
            timed.add(message.toBuilder().scheduledEnqueueTime(time).build());
        }
        return timed.isEmpty() ? CompletableFuture.completedFuture(List.of()) : link.schedule(timed, transaction);
    }

    private CompletableFuture<Void> cancel(List<Long> numbers, @Nullable Transaction transaction) {
        checkOpen();
        return numbers.isEmpty() ? CompletableFuture.completedFuture(null) : link.cancelScheduled(numbers, transaction);
    }

    private static ServiceBusMessageBatch largestBatch(CompletableFuture<SenderLink.Limits> attached) {
        SenderLink.Limits limits = Calls.await(attached);
        return new ServiceBusMessageBatch(limits, limits.maxBatchBytes());
    }
}
