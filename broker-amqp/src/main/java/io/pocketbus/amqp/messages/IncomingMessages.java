package io.pocketbus.amqp.messages;

import io.pocketbus.AmqpDetails;
import io.pocketbus.AmqpUnsigned;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.amqp.peers.Peer;
import io.pocketbus.spi.Plumbing;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Makes the library's message of what a client sent. */
public final class IncomingMessages {
    /** The longest time to live that a header holds: about 49 days. */
    static final long MAX_HEADER_MILLIS = 0xFFFF_FFFFL;

    private final Peer peer;

    /** Reads the messages of one client. */
    public IncomingMessages(Peer peer) {
        this.peer = peer;
    }

    /**
     * Returns the message.
     *
     * @throws IllegalArgumentException if it holds what Service Bus does not carry
     */
    public ServiceBusMessage toMessage(Sections sections) {
        Fields properties = sections.properties;
        Map<String, @Nullable Object> annotations = Fields.named("The annotations", sections.messageAnnotations);
        String scheduled = Annotation.SCHEDULED_ENQUEUE_TIME.key;
        String partition = Annotation.PARTITION_KEY.key;
        ServiceBusMessage.Builder message = ServiceBusMessage.builder()
                .messageId(idAsText(id(properties.get(0))))
                .to(properties.text(2))
                .subject(properties.text(3))
                .replyTo(properties.text(4))
                .correlationId(idAsText(id(properties.get(5))))
                .contentType(properties.text(6))
                .sessionId(properties.text(10))
                .replyToSessionId(properties.text(12))
                .timeToLive(timeToLive(sections))
                .scheduledEnqueueTime(Fields.cast(scheduled, annotations.get(scheduled), Instant.class))
                .partitionKey(Fields.text(partition, annotations.get(partition)))
                .amqp(details(sections, annotations));
        sections.forEachApplicationProperty(message::applicationProperty);
        Plumbing.withEncodedSize(message, sections.size());
        if (sections.hasValue) {
            message.valueBody(sections.value());
        } else if (!sections.sequences.isEmpty()) {
            message.sequenceBody(sections.sequences);
        } else {
            // With no section at all the message has no body, which Python tells from an empty one.
            Plumbing.withDataSections(message, sections.data());
        }
        return message.build();
    }

    /** Ids need not be strings (WIRE-15); filters and duplicate detection see this text. */
    static @Nullable String idAsText(@Nullable Object id) {
        if (id instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        return id instanceof UUID || id instanceof AmqpUnsigned || id instanceof Number
                ? id.toString()
                : Fields.text("An id", id);
    }

    private @Nullable Object id(@Nullable Object sent) {
        String text = sent instanceof byte[] bytes && peer.sendsTextIdsAsBinary() ? Fields.utf8(bytes) : null;
        return text != null ? text : sent;
    }

    private static @Nullable Duration timeToLive(Sections sections) {
        Long millis = sections.header.integer(2);
        if (millis == null || millis == 0) {
            return null;
        }
        // .NET says a longer one with the creation and expiry times.
        if (millis == MAX_HEADER_MILLIS
                && sections.properties.get(8) instanceof Instant expiry
                && sections.properties.get(9) instanceof Instant creation
                && expiry.isAfter(creation.plusMillis(millis))) {
            return Duration.between(creation, expiry);
        }
        return Duration.ofMillis(millis);
    }

    /** Null for the usual message, which sets none of these. */
    private @Nullable AmqpDetails details(Sections sections, Map<String, @Nullable Object> annotations) {
        Map<String, @Nullable Object> delivery = Fields.named("The annotations", sections.deliveryAnnotations);
        Map<String, @Nullable Object> footer = Fields.named("The footer", sections.footer);
        Annotation.removeAllFrom(annotations);
        Annotation.removeAllFrom(delivery);
        Fields properties = sections.properties;
        Boolean durable = sections.header.get(0, Boolean.class);
        Long priority = sections.header.integer(1);
        Object messageId = unlessText(id(properties.get(0)));
        byte[] sentUserId = properties.get(1, byte[].class);
        byte[] userId = sentUserId == null || sentUserId.length == 0 ? null : sentUserId;
        Object correlationId = unlessText(id(properties.get(5)));
        String encoding = properties.text(7);
        Instant created = properties.get(9, Instant.class);
        Long groupSequence = properties.integer(11);
        if (allNull(durable, priority, messageId, userId, correlationId, encoding, created, groupSequence)
                && annotations.isEmpty()
                && delivery.isEmpty()
                && footer.isEmpty()) {
            return null;
        }
        return AmqpDetails.builder()
                .durable(durable)
                .priority(priority == null ? null : priority.intValue())
                .typedMessageId(messageId)
                .userId(userId)
                .typedCorrelationId(correlationId)
                .contentEncoding(encoding)
                .creationTime(created)
                .groupSequence(groupSequence)
                .annotations(annotations)
                .deliveryAnnotations(delivery)
                .footer(footer)
                .build();
    }

    private static @Nullable Object unlessText(@Nullable Object id) {
        return id instanceof String ? null : id;
    }

    private static boolean allNull(@Nullable Object... values) {
        for (Object value : values) {
            if (value != null) {
                return false;
            }
        }
        return true;
    }
}
