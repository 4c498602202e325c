package io.pocketbus.amqp.messages;

import io.pocketbus.AmqpDetails;
import io.pocketbus.AmqpUnsigned;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.amqp.messages.ValueWriter.Compound;
import io.pocketbus.amqp.peers.Peer;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.Plumbing;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Encodes what the endpoint sends: deliveries and replies. */
public final class OutgoingMessages {
    /** Room for the header and the broker's annotations. */
    private static final int BROKER_BYTES = 300;

    /** A link keeps its buffer for a message up to this size, and so holds little when idle. */
    private static final int SMALL_BYTES = 2 * 1024;

    private final ValueWriter forSmallMessages = new ValueWriter(BROKER_BYTES);
    private final ClientClock clock;
    private final boolean fromSubscription;
    private final Peer peer;

    /** Encodes the messages of one entity for one client. */
    public OutgoingMessages(ClientClock clock, Peer peer, EntityPath path) {
        this.peer = peer;
        this.clock = clock;
        fromSubscription = path.subscription() != null;
    }

    /** Encodes a message for a receiver's link. The result is good until the next call. */
    public ByteBuffer received(Delivery delivery) {
        int bytes = BROKER_BYTES + delivery.message().sizeInBytes();
        return encode(bytes <= SMALL_BYTES ? forSmallMessages.clear() : new ValueWriter(bytes), delivery, true, true);
    }

    /** Encodes a message that was peeked, or fetched by its sequence number. */
    public ByteBuffer inReply(Delivery delivery, boolean withBody) {
        ServiceBusMessage message = delivery.message();
        int bytes = BROKER_BYTES + (withBody ? message.sizeInBytes() : Plumbing.propertiesSize(message));
        return encode(new ValueWriter(bytes), delivery, false, withBody);
    }

    /** Encodes the answer to a request, whose id comes back in the type it was sent as (WIRE-5). */
    public static ByteBuffer reply(@Nullable Object requestId, Map<String, Object> status, @Nullable Object body) {
        ValueWriter out = new ValueWriter(BROKER_BYTES);
        out.described(Sections.PROPERTIES).value(Arrays.asList(null, null, null, null, null, requestId));
        out.described(Sections.APPLICATION_PROPERTIES).value(status);
        out.described(Sections.VALUE).value(body);
        return out.result();
    }

    private ByteBuffer encode(ValueWriter out, Delivery delivery, boolean onLink, boolean withBody) {
        ServiceBusMessage message = delivery.message();
        Instant expiresAt = delivery.expiresAt();
        boolean expires = expiresAt.isBefore(DotNet.LAST_SECOND);
        writeHeader(out, delivery, expires);
        writeDeliveryAnnotations(out, delivery, onLink);
        writeAnnotations(out, delivery);
        writeProperties(out, delivery, expires ? expiresAt : null);
        writeApplicationProperties(out, message.applicationProperties());
        if (withBody) {
            writeBody(out, message);
        } else {
            out.described(Sections.DATA).binary(new byte[0]);
        }
        if (!message.amqp().footer().isEmpty()) {
            out.end(beginAnnotations(out, Sections.FOOTER, message.amqp().footer()));
        }
        return out.result();
    }

    /** Java needs a header on every message, and JS a delivery count even when that is zero (WIRE-13). */
    private static void writeHeader(ValueWriter out, Delivery delivery, boolean expires) {
        AmqpDetails amqp = delivery.message().amqp();
        Integer priority = amqp.priority();
        Compound header = out.described(Sections.HEADER).beginList();
        out.value(amqp.durable())
                .value(priority == null ? null : new AmqpUnsigned(8, priority))
                .value(expires ? headerTimeToLive(delivery.timeToLive()) : null)
                .none()
                .uint(delivery.deliveryCount())
                .end(header);
    }

    /** A longer one than the header holds is read from the creation and expiry times. Zero would mean none. */
    private static AmqpUnsigned headerTimeToLive(Duration timeToLive) {
        return new AmqpUnsigned(32, Math.max(1, Math.min(timeToLive.toMillis(), IncomingMessages.MAX_HEADER_MILLIS)));
    }

    /** On a link Azure sends the section even when it is empty, and Python shows the difference. */
    private static void writeDeliveryAnnotations(ValueWriter out, Delivery delivery, boolean onLink) {
        Map<String, @Nullable Object> sent = delivery.message().amqp().deliveryAnnotations();
        UUID token = delivery.lockToken();
        if (onLink || token != null || !sent.isEmpty()) {
            Compound annotations = beginAnnotations(out, Sections.DELIVERY_ANNOTATIONS, sent);
            put(out, Annotation.LOCK_TOKEN, token);
            out.end(annotations);
        }
    }

    private void writeAnnotations(ValueWriter out, Delivery delivery) {
        ServiceBusMessage message = delivery.message();
        Compound annotations = beginAnnotations(
                out, Sections.MESSAGE_ANNOTATIONS, message.amqp().annotations());
        put(out, Annotation.ENQUEUED_TIME, clock.toClient(delivery.enqueuedTime()));
        put(out, Annotation.SEQUENCE_NUMBER, delivery.sequenceNumber());
        if (fromSubscription || delivery.enqueuedSequenceNumber() != delivery.sequenceNumber()) {
            put(out, Annotation.ENQUEUE_SEQUENCE_NUMBER, delivery.enqueuedSequenceNumber());
        }
        put(out, Annotation.LOCKED_UNTIL, lockedUntil(delivery));
        Instant scheduled = message.scheduledEnqueueTime();
        put(out, Annotation.SCHEDULED_ENQUEUE_TIME, scheduled == null ? null : clock.toClient(scheduled));
        put(out, Annotation.PARTITION_KEY, message.partitionKey());
        put(out, Annotation.DEAD_LETTER_SOURCE, delivery.deadLetterSource());
        Integer state = switch (delivery.state()) {
            case ACTIVE -> null;
            case DEFERRED -> 1;
            case SCHEDULED -> 2;
        };
        put(out, Annotation.MESSAGE_STATE, state);
        out.end(annotations);
    }

    private @Nullable Instant lockedUntil(Delivery delivery) {
        Instant lockedUntil = delivery.lockedUntil();
        if (lockedUntil != null) {
            return clock.deadlineForClient(lockedUntil, delivery.lockToken());
        }
        // A session's message has no deadline of its own, but the Java SDK fails on a deferred one without any.
        return delivery.lockToken() == null ? null : DotNet.LAST_SECOND;
    }

    private void writeProperties(ValueWriter out, Delivery delivery, @Nullable Instant expiresAt) {
        ServiceBusMessage message = delivery.message();
        AmqpDetails amqp = message.amqp();
        Long groupSequence = amqp.groupSequence();
        // JS and .NET take the expiry less the creation time for the time to live, so the latter is the sender's own
        // only if nothing expires.
        Instant expiry = expiresAt == null ? null : clock.toClient(expiresAt);
        Instant creation = expiry == null ? amqp.creationTime() : expiry.minus(delivery.timeToLive());
        if (expiresAt != null && peer.judgesExpiryItself()) {
            expiry = clock.deadlineForClient(expiresAt);
            creation = Objects.requireNonNullElse(amqp.creationTime(), creation);
        }
        Compound properties = out.described(Sections.PROPERTIES).beginList();
        out.value(id(message.messageId(), amqp.typedMessageId()))
                .binary(amqp.userId())
                .string(message.to())
                .string(message.subject())
                .string(message.replyTo())
                .value(id(message.correlationId(), amqp.typedCorrelationId()))
                .symbol(message.contentType())
                .symbol(amqp.contentEncoding())
                .timestamp(expiry)
                .timestamp(creation)
                .string(message.sessionId())
                .value(
                        groupSequence == null
                                ? null
                                : new AmqpUnsigned(32, Integer.toUnsignedLong(groupSequence.intValue())))
                .string(message.replyToSessionId())
                .end(properties);
    }

    private static void writeApplicationProperties(ValueWriter out, Map<String, @Nullable Object> properties) {
        if (!properties.isEmpty()) {
            Compound map = out.described(Sections.APPLICATION_PROPERTIES).beginMap();
            properties.forEach((name, value) -> out.string(name).value(value));
            out.end(map);
        }
    }

    private static void writeBody(ValueWriter out, ServiceBusMessage message) {
        switch (message.bodyType()) {
            case DATA -> {
                for (byte[] section : Plumbing.dataSectionsOf(message)) {
                    out.described(Sections.DATA).binary(section);
                }
            }
            case SEQUENCE -> {
                for (List<?> section : Plumbing.sequencesOf(message)) {
                    out.described(Sections.SEQUENCE).value(section);
                }
            }
            case VALUE -> out.described(Sections.VALUE).value(Plumbing.valueOf(message));
        }
    }

    /** The type that an id was sent as holds only until a rule's action or a copy changes the id. */
    private static @Nullable Object id(@Nullable String text, @Nullable Object typed) {
        return typed != null && Objects.equals(text, IncomingMessages.idAsText(typed)) ? typed : text;
    }

    /** Opens a section with the sender's annotations. A map has each key once, so those of the broker's are left out. */
    private static Compound beginAnnotations(ValueWriter out, int section, Map<String, @Nullable Object> sent) {
        Compound annotations = out.described(section).beginMap();
        if (!sent.isEmpty()) {
            Map<String, @Nullable Object> own = new LinkedHashMap<>(sent);
            if (section != Sections.FOOTER) {
                Annotation.removeAllFrom(own);
            }
            own.forEach((name, value) -> out.symbol(name).value(value));
        }
        return annotations;
    }

    private static void put(ValueWriter out, Annotation name, @Nullable Object value) {
        if (value != null) {
            out.symbol(name.symbol).value(value);
        }
    }
}
