package io.pocketbus.amqp.messages;

import io.pocketbus.AmqpDetails;
import io.pocketbus.AmqpUnsigned;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.amqp.peers.Peer;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.Plumbing;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.types.Symbol;
import org.jspecify.annotations.Nullable;

/** Encodes what the endpoint sends: deliveries and replies. */
public final class OutgoingMessages {
    /** Room for the header and the broker's annotations. */
    private static final int BROKER_BYTES = 400;

    private final ClientClock clock;
    private final boolean fromSubscription;
    private final Peer peer;

    /** Encodes the messages of one entity for one client. */
    public OutgoingMessages(ClientClock clock, Peer peer, EntityPath path) {
        this.peer = peer;
        this.clock = clock;
        fromSubscription = path.subscription() != null;
    }

    /** Encodes a message for a receiver's link. */
    public ProtonBuffer received(Delivery delivery) {
        return encode(delivery, true, true);
    }

    /** Encodes a message that was peeked, or fetched by its sequence number. */
    public ProtonBuffer inReply(Delivery delivery, boolean withBody) {
        return encode(delivery, false, withBody);
    }

    private ProtonBuffer encode(Delivery delivery, boolean onLink, boolean withBody) {
        ServiceBusMessage message = delivery.message();
        ValueWriter out =
                new ValueWriter(BROKER_BYTES + (withBody ? message.sizeInBytes() : Plumbing.propertiesSize(message)));
        boolean expires = delivery.expiresAt().isBefore(DotNet.LAST_SECOND);
        out.writeDescribed(Sections.HEADER, header(delivery, expires));
        Map<Symbol, @Nullable Object> deliveryAnnotations =
                withSymbolKeys(message.amqp().deliveryAnnotations());
        put(deliveryAnnotations, Annotation.LOCK_TOKEN, delivery.lockToken());
        // On a link Azure sends the section even when it is empty, and Python shows the difference.
        if (onLink || !deliveryAnnotations.isEmpty()) {
            out.writeDescribed(Sections.DELIVERY_ANNOTATIONS, deliveryAnnotations);
        }
        out.writeDescribed(Sections.MESSAGE_ANNOTATIONS, annotations(delivery));
        out.writeDescribed(Sections.PROPERTIES, properties(delivery, expires));
        writeUnlessEmpty(out, Sections.APPLICATION_PROPERTIES, message.applicationProperties());
        if (withBody) {
            writeBody(out, message);
        } else {
            out.writeDescribed(Sections.DATA, new byte[0]);
        }
        writeUnlessEmpty(out, Sections.FOOTER, withSymbolKeys(message.amqp().footer()));
        return out.result();
    }

    /** Encodes the answer to a request, whose id comes back in the type it was sent as (WIRE-5). */
    public static ProtonBuffer reply(@Nullable Object requestId, Map<String, Object> status, @Nullable Object body) {
        ValueWriter out = new ValueWriter(BROKER_BYTES);
        out.writeDescribed(Sections.PROPERTIES, Arrays.asList(null, null, null, null, null, requestId));
        out.writeDescribed(Sections.APPLICATION_PROPERTIES, status);
        out.writeDescribed(Sections.VALUE, body);
        return out.result();
    }

    /** Java needs a header on every message, and JS a delivery count even when that is zero (WIRE-13). */
    private static List<@Nullable Object> header(Delivery delivery, boolean expires) {
        AmqpDetails amqp = delivery.message().amqp();
        Integer priority = amqp.priority();
        return Arrays.asList(
                amqp.durable(),
                priority == null ? null : new AmqpUnsigned(8, priority),
                expires ? headerTimeToLive(delivery.timeToLive()) : null,
                null,
                new AmqpUnsigned(32, delivery.deliveryCount()));
    }

    /** A longer one than the header holds is read from the creation and expiry times. Zero would mean none. */
    private static AmqpUnsigned headerTimeToLive(Duration timeToLive) {
        return new AmqpUnsigned(32, Math.max(1, Math.min(timeToLive.toMillis(), IncomingMessages.MAX_HEADER_MILLIS)));
    }

    private Map<Symbol, @Nullable Object> annotations(Delivery delivery) {
        ServiceBusMessage message = delivery.message();
        Map<Symbol, @Nullable Object> annotations =
                withSymbolKeys(message.amqp().annotations());
        put(annotations, Annotation.ENQUEUED_TIME, clock.toClient(delivery.enqueuedTime()));
        put(annotations, Annotation.SEQUENCE_NUMBER, delivery.sequenceNumber());
        if (fromSubscription || delivery.enqueuedSequenceNumber() != delivery.sequenceNumber()) {
            put(annotations, Annotation.ENQUEUE_SEQUENCE_NUMBER, delivery.enqueuedSequenceNumber());
        }
        put(annotations, Annotation.LOCKED_UNTIL, lockedUntil(delivery));
        Instant scheduled = message.scheduledEnqueueTime();
        put(annotations, Annotation.SCHEDULED_ENQUEUE_TIME, scheduled == null ? null : clock.toClient(scheduled));
        put(annotations, Annotation.PARTITION_KEY, message.partitionKey());
        put(annotations, Annotation.DEAD_LETTER_SOURCE, delivery.deadLetterSource());
        Integer state = switch (delivery.state()) {
            case ACTIVE -> null;
            case DEFERRED -> 1;
            case SCHEDULED -> 2;
        };
        put(annotations, Annotation.MESSAGE_STATE, state);
        return annotations;
    }

    private @Nullable Instant lockedUntil(Delivery delivery) {
        Instant lockedUntil = delivery.lockedUntil();
        if (lockedUntil != null) {
            return clock.deadlineForClient(lockedUntil, delivery.lockToken());
        }
        // A session's message has no deadline of its own, but the Java SDK fails on a deferred one without any.
        return delivery.lockToken() == null ? null : DotNet.LAST_SECOND;
    }

    private List<@Nullable Object> properties(Delivery delivery, boolean expires) {
        ServiceBusMessage message = delivery.message();
        AmqpDetails amqp = message.amqp();
        Long groupSequence = amqp.groupSequence();
        // JS and .NET take the expiry less the creation time for the time to live, so the latter is the sender's own
        // only if nothing expires.
        Instant expiry = expires ? clock.toClient(delivery.expiresAt()) : null;
        Instant creation = expiry == null ? amqp.creationTime() : expiry.minus(delivery.timeToLive());
        if (expiry != null && peer.judgesExpiryItself()) {
            expiry = clock.deadlineForClient(delivery.expiresAt());
            creation = Objects.requireNonNullElse(amqp.creationTime(), creation);
        }
        return Arrays.asList(
                id(message.messageId(), amqp.typedMessageId()),
                amqp.userId(),
                message.to(),
                message.subject(),
                message.replyTo(),
                id(message.correlationId(), amqp.typedCorrelationId()),
                symbol(message.contentType()),
                symbol(amqp.contentEncoding()),
                expiry,
                creation,
                message.sessionId(),
                groupSequence == null ? null : new AmqpUnsigned(32, Integer.toUnsignedLong(groupSequence.intValue())),
                message.replyToSessionId());
    }

    private static void writeBody(ValueWriter out, ServiceBusMessage message) {
        switch (message.bodyType()) {
            case DATA -> {
                for (byte[] section : message.bodyAsDataSections()) {
                    out.writeDescribed(Sections.DATA, section);
                }
            }
            case SEQUENCE -> {
                for (List<?> section : message.bodyAsSequences()) {
                    out.writeDescribed(Sections.SEQUENCE, section);
                }
            }
            case VALUE -> out.writeDescribed(Sections.VALUE, message.bodyAsValue());
        }
    }

    /** The type that an id was sent as holds only until a rule's action or a copy changes the id. */
    private static @Nullable Object id(@Nullable String text, @Nullable Object typed) {
        return typed != null && Objects.equals(text, IncomingMessages.idAsText(typed)) ? typed : text;
    }

    private static @Nullable Symbol symbol(@Nullable String text) {
        return text == null ? null : Symbol.valueOf(text);
    }

    private static Map<Symbol, @Nullable Object> withSymbolKeys(Map<String, @Nullable Object> map) {
        Map<Symbol, @Nullable Object> result = new LinkedHashMap<>();
        map.forEach((key, value) -> result.put(Symbol.valueOf(key), value));
        return result;
    }

    private static void put(Map<Symbol, @Nullable Object> annotations, Annotation name, @Nullable Object value) {
        if (value != null) {
            annotations.put(name.symbol, value);
        }
    }

    private static void writeUnlessEmpty(ValueWriter out, int section, Map<?, ?> map) {
        if (!map.isEmpty()) {
            out.writeDescribed(section, map);
        }
    }
}
