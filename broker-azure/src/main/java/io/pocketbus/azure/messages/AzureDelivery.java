package io.pocketbus.azure.messages;

import static io.pocketbus.azure.messages.OutgoingMessages.END_OF_TIME;
import static io.pocketbus.azure.messages.OutgoingMessages.LONGEST_HEADER_TTL;

import com.azure.core.amqp.models.AmqpAnnotatedMessage;
import com.azure.core.amqp.models.AmqpMessageBody;
import com.azure.core.amqp.models.AmqpMessageProperties;
import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import com.azure.messaging.servicebus.ServiceBusReceiverClient;
import io.pocketbus.AmqpDetails;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.spi.Delivery;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A message that the SDK received or peeked. */
public final class AzureDelivery implements Delivery {
    private static final Set<String> BROKER_ANNOTATIONS = Set.of(
            "x-opt-sequence-number",
            "x-opt-enqueue-sequence-number",
            "x-opt-enqueued-time",
            "x-opt-locked-until",
            "x-opt-lock-token",
            "x-opt-scheduled-enqueue-time",
            "x-opt-message-state",
            "x-opt-partition-key",
            "x-opt-deadletter-source");

    private final ServiceBusReceivedMessage sdk;
    private final @Nullable ServiceBusReceiverClient origin;
    private final Lock lock;
    private final ServiceBusMessage message;
    private final AtomicBoolean onLink = new AtomicBoolean(true);

    /** What the application holds the message by. */
    public enum Lock {
        /** Nothing: it was peeked, or is deleted on receipt. */
        NONE,
        /** A lock of its own. */
        MESSAGE,
        /** Its session's lock. */
        SESSION
    }

    /** Translates a message. Its origin is null unless it came by the link of a receiver without a session. */
    public AzureDelivery(ServiceBusReceivedMessage sdk, @Nullable ServiceBusReceiverClient origin, Lock lock) {
        this.sdk = sdk;
        this.origin = origin;
        this.lock = lock;
        message = content();
    }

    /** Returns the delivery as this back end made it, or refuses one that came from another. */
    public static AzureDelivery of(Delivery delivery) {
        if (delivery instanceof AzureDelivery ours) {
            return ours;
        }
        throw new IllegalArgumentException(
                "The message was received from another namespace. Use the receiver that it came from.");
    }

    /** Returns the SDK's message. */
    public ServiceBusReceivedMessage sdk() {
        return sdk;
    }

    /** Returns the client whose link it came by, outside a session. */
    public @Nullable ServiceBusReceiverClient origin() {
        return origin;
    }

    /** Tells whether the link that it came by is still to hear of it, which is so only the first time this is asked. */
    public boolean leaveLink() {
        return onLink.getAndSet(false);
    }

    @Override
    public ServiceBusMessage message() {
        return message;
    }

    @Override
    public long sequenceNumber() {
        return sdk.getSequenceNumber();
    }

    @Override
    public long enqueuedSequenceNumber() {
        long number = sdk.getEnqueuedSequenceNumber();
        return number == 0 ? sequenceNumber() : number;
    }

    @Override
    public Instant enqueuedTime() {
        return sdk.getEnqueuedTime().toInstant();
    }

    /** The header holds at most 49 days, and the SDK reports an absent one as zero. */
    @Override
    public Duration timeToLive() {
        Duration header = sdk.getTimeToLive();
        if (!header.isZero() && header.compareTo(LONGEST_HEADER_TTL) < 0) {
            return header;
        }
        Instant expiry = instant(sdk.getRawAmqpMessage().getProperties().getAbsoluteExpiryTime());
        return expiry == null || expiry.getEpochSecond() >= END_OF_TIME.getEpochSecond()
                ? EntityOptions.UNLIMITED
                : Duration.between(enqueuedTime(), expiry);
    }

    @Override
    public Instant expiresAt() {
        Instant expiry = enqueuedTime().plus(timeToLive());
        return expiry.isAfter(END_OF_TIME) ? END_OF_TIME : expiry;
    }

    /** The SDK reports the header unchanged, and that counts from 0 as we do. */
    @Override
    public int deliveryCount() {
        return (int) sdk.getDeliveryCount();
    }

    @Override
    public ServiceBusMessageState state() {
        return ServiceBusMessageState.valueOf(sdk.getState().name());
    }

    @Override
    public @Nullable UUID lockToken() {
        return lock == Lock.NONE ? null : UUID.fromString(sdk.getLockToken());
    }

    @Override
    public @Nullable Instant lockedUntil() {
        return lock == Lock.MESSAGE ? instant(sdk.getLockedUntil()) : null;
    }

    @Override
    public @Nullable String deadLetterSource() {
        return sdk.getDeadLetterSource();
    }

    private ServiceBusMessage content() {
        AmqpAnnotatedMessage raw = sdk.getRawAmqpMessage();
        Duration timeToLive = timeToLive();
        ServiceBusMessage.Builder builder = ServiceBusMessage.builder()
                .messageId(sdk.getMessageId())
                .correlationId(sdk.getCorrelationId())
                .subject(sdk.getSubject())
                .contentType(sdk.getContentType())
                .to(sdk.getTo())
                .replyTo(sdk.getReplyTo())
                .replyToSessionId(sdk.getReplyToSessionId())
                .sessionId(sdk.getSessionId())
                .partitionKey(sdk.getPartitionKey())
                .timeToLive(
                        timeToLive.toMillis() <= 0 || timeToLive.equals(EntityOptions.UNLIMITED) ? null : timeToLive)
                .scheduledEnqueueTime(instant(sdk.getScheduledEnqueueTime()))
                .applicationProperties(Values.map(raw.getApplicationProperties(), Values::propertyFromSdk))
                .amqp(details(raw));
        AmqpMessageBody body = raw.getBody();
        return (switch (body.getBodyType()) {
                    case DATA -> builder.body(body.getFirstData());
                    case SEQUENCE -> builder.sequenceBody(List.of(Values.mapList(body.getSequence(), Values::fromSdk)));
                    case VALUE -> builder.valueBody(Values.fromSdk(body.getValue()));
                })
                .build();
    }

    /** The SDK fills absent fields with defaults, which become absent again. */
    private static AmqpDetails details(AmqpAnnotatedMessage raw) {
        AmqpMessageProperties properties = raw.getProperties();
        short priority = raw.getHeader().getPriority();
        long groupSequence = properties.getGroupSequence();
        byte[] userId = properties.getUserId();
        return AmqpDetails.builder()
                .durable(raw.getHeader().isDurable())
                .priority(priority == org.apache.qpid.proton.message.Message.DEFAULT_PRIORITY ? null : priority & 0xFF)
                .userId(userId.length == 0 ? null : userId)
                .contentEncoding(properties.getContentEncoding())
                .creationTime(instant(properties.getCreationTime()))
                .groupSequence(groupSequence == 0 ? null : groupSequence)
                .annotations(sendersOwn(raw.getMessageAnnotations()))
                .deliveryAnnotations(sendersOwn(raw.getDeliveryAnnotations()))
                .footer(Values.map(raw.getFooter(), Values::fromSdk))
                .build();
    }

    private static Map<String, @Nullable Object> sendersOwn(Map<String, Object> annotations) {
        Map<String, @Nullable Object> translated = Values.map(annotations, Values::fromSdk);
        translated.keySet().removeAll(BROKER_ANNOTATIONS);
        return translated;
    }

    private static @Nullable Instant instant(@Nullable OffsetDateTime time) {
        return time == null ? null : time.toInstant();
    }
}
