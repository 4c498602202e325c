package io.pocketbus;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.Settlement.Outcome;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A message as it was received or peeked: what the sender gave it, and what the broker added. */
public final class ServiceBusReceivedMessage extends Renewable {
    private final Delivery delivery;
    /** Null for a peeked message. */
    private final @Nullable ServiceBusReceiveMode mode;

    /** Null until the message is settled. */
    private volatile @Nullable Outcome outcome;
    /** The latest transaction that was asked to settle the message. */
    private volatile @Nullable ServiceBusTransaction transaction;

    private volatile @Nullable Instant renewedUntil;

    ServiceBusReceivedMessage(Delivery delivery, @Nullable ServiceBusReceiveMode mode) {
        this.delivery = delivery;
        this.mode = mode;
    }

    /**
     * Returns a message to send again. It has the sender's fields, the id included, and none of the broker's (MSG-8).
     * Give it a new id if the entity detects duplicates.
     */
    public ServiceBusMessage toMessage() {
        return Delivery.withoutDeadLetterData(content());
    }

    /** Returns the form of the body. */
    public AmqpMessageBodyType bodyType() {
        return content().bodyType();
    }

    /** Returns a copy of the body; see {@link ServiceBusMessage#body()}. */
    public byte[] body() {
        return content().body();
    }

    /** Returns a read-only view of the body, which saves the copy. */
    public ByteBuffer bodyAsBuffer() {
        return content().bodyAsBuffer();
    }

    /** Returns the body decoded as UTF-8. */
    public String bodyAsString() {
        return content().bodyAsString();
    }

    /** Reads the body as JSON; see {@link ServiceBusMessage#bodyAsJson(Class)}. */
    public <T> T bodyAsJson(Class<T> type) {
        return content().bodyAsJson(type);
    }

    /** Reads the body as JSON of a generic type; see {@link ServiceBusMessage#bodyAsJson(TypeReference)}. */
    public <T> T bodyAsJson(TypeReference<T> type) {
        return content().bodyAsJson(type);
    }

    /** Reads the body with your own mapper; see {@link ServiceBusMessage#bodyAsJson(Class, ObjectMapper)}. */
    public <T> T bodyAsJson(Class<T> type, ObjectMapper mapper) {
        return content().bodyAsJson(type, mapper);
    }

    /** Reads the body as a generic type with your own mapper. */
    public <T> T bodyAsJson(TypeReference<T> type, ObjectMapper mapper) {
        return content().bodyAsJson(type, mapper);
    }

    /** Returns the sections of a {@link AmqpMessageBodyType#DATA} body. */
    public List<byte[]> bodyAsDataSections() {
        return content().bodyAsDataSections();
    }

    /** Returns the sections of a {@link AmqpMessageBodyType#SEQUENCE} body. */
    public List<List<@Nullable Object>> bodyAsSequences() {
        return content().bodyAsSequences();
    }

    /** Returns a {@link AmqpMessageBodyType#VALUE} body. */
    public @Nullable Object bodyAsValue() {
        return content().bodyAsValue();
    }

    /** Returns the application's properties: unmodifiable, with names that ignore case. */
    public Map<String, @Nullable Object> applicationProperties() {
        return content().applicationProperties();
    }

    /** Returns the id that the sender gave. */
    public String messageId() {
        return content().messageId();
    }

    /** Returns the id of the message that this one answers. */
    public @Nullable String correlationId() {
        return content().correlationId();
    }

    /** Returns the message's purpose. */
    public @Nullable String subject() {
        return content().subject();
    }

    /** Returns the media type of the body. */
    public @Nullable String contentType() {
        return content().contentType();
    }

    /** Returns the intended recipient. */
    public @Nullable String to() {
        return content().to();
    }

    /** Returns where an answer should go. */
    public @Nullable String replyTo() {
        return content().replyTo();
    }

    /** Returns the session that an answer should go to. */
    public @Nullable String replyToSessionId() {
        return content().replyToSessionId();
    }

    /** Returns the session that the message belongs to. */
    public @Nullable String sessionId() {
        return content().sessionId();
    }

    /** Returns the key that chose the message's partition. */
    public @Nullable String partitionKey() {
        return content().partitionKey();
    }

    /** Returns the time for which the message was scheduled, if it was. */
    public @Nullable Instant scheduledEnqueueTime() {
        return content().scheduledEnqueueTime();
    }

    /** Returns the AMQP fields that have no accessor here. */
    public AmqpDetails amqp() {
        return content().amqp();
    }

    /** Returns the size that counts against the limits. */
    public int sizeInBytes() {
        return content().sizeInBytes();
    }

    /** Returns the time to live in force: the sender's, unless the entity's is shorter. */
    public Duration timeToLive() {
        return delivery.timeToLive();
    }

    /** Returns the message's number in its queue or subscription. */
    public long sequenceNumber() {
        return delivery.sequenceNumber();
    }

    /** Returns the number that the topic gave a subscription's message; for others, the sequence number. */
    public long enqueuedSequenceNumber() {
        return delivery.enqueuedSequenceNumber();
    }

    /** Returns when the entity accepted the message. */
    public Instant enqueuedTime() {
        return delivery.enqueuedTime();
    }

    /** Returns when the message expires. */
    public Instant expiresAt() {
        return delivery.expiresAt();
    }

    /** Returns how many earlier deliveries counted: 0 on the first. */
    public int deliveryCount() {
        return delivery.deliveryCount();
    }

    /** Returns whether the message is active, deferred or scheduled. */
    public ServiceBusMessageState state() {
        return delivery.state();
    }

    /** Returns the lock's token; null if the message was peeked or deleted on receipt, and once it is settled. */
    public @Nullable UUID lockToken() {
        return outcome != null ? null : delivery.lockToken();
    }

    /** Returns when the lock ends; null when {@link #lockToken()} is, and in a session, whose lock covers it. */
    @Override
    public @Nullable Instant lockedUntil() {
        if (outcome != null) {
            return null;
        }
        Instant renewed = renewedUntil;
        return renewed != null ? renewed : delivery.lockedUntil();
    }

    /** Returns why the message was dead-lettered, if a reason was given. */
    public @Nullable String deadLetterReason() {
        return Objects.toString(applicationProperties().get(Delivery.DEAD_LETTER_REASON), null);
    }

    /** Returns more about why the message was dead-lettered, if a description was given. */
    public @Nullable String deadLetterErrorDescription() {
        return Objects.toString(applicationProperties().get(Delivery.DEAD_LETTER_DESCRIPTION), null);
    }

    /** Returns where the message was dead-lettered, if it was then forwarded. */
    public @Nullable String deadLetterSource() {
        return delivery.deadLetterSource();
    }

    /** Names the message without showing its body or properties. */
    @Override
    public String toString() {
        return "ServiceBusReceivedMessage[messageId=" + messageId() + ", sequenceNumber=" + sequenceNumber()
                + ", deliveryCount=" + deliveryCount() + "]";
    }

    /** Returns the delivery, after checking that there is a lock to settle or renew. */
    Delivery lockedDelivery() {
        if (mode != ServiceBusReceiveMode.PEEK_LOCK) {
            throw new IllegalStateException(
                    mode == null
                            ? "A peeked message has no lock, so it cannot be settled or renewed. Receive it first."
                            : "A message received in RECEIVE_AND_DELETE mode is already gone from the broker, so it"
                                    + " cannot be settled or renewed. Use PEEK_LOCK to settle messages yourself.");
        }
        if (outcome != null) {
            throw new MessageAlreadySettledException("Message '" + messageId() + "' is already settled. Each delivery"
                    + " is completed, abandoned, deferred or dead-lettered once; receive the message again to go on.");
        }
        return delivery;
    }

    @Nullable
    Outcome outcome() {
        return outcome;
    }

    void enlistIn(ServiceBusTransaction settling) {
        transaction = settling;
    }

    /** Tells whether it was settled in a transaction that did not commit, after rolling that back if it is open. */
    boolean rollBackUncommitted() {
        ServiceBusTransaction settling = transaction;
        if (settling == null || outcome != null || mode != ServiceBusReceiveMode.PEEK_LOCK) {
            return false;
        }
        transaction = null;
        settling.conclude();
        return outcome == null;
    }

    void markSettled(Outcome how) {
        outcome = how;
        if (transaction != null) {
            transaction = null;
        }
        stopKeeping();
    }

    Delivery delivery() {
        return delivery;
    }

    @Override
    Instant firstLockEnd() {
        return Objects.requireNonNull(delivery.lockedUntil());
    }

    @Override
    CompletableFuture<Instant> requestRenewal(ServiceBusReceiver receiver) {
        return receiver.requestRenewal(this);
    }

    @Override
    void renewedUntil(Instant lockEnd) {
        renewedUntil = lockEnd;
    }

    private ServiceBusMessage content() {
        return delivery.message();
    }
}
