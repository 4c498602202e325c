package io.pocketbus.amqp.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.AmqpMessageBodyType;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.amqp.messages.ClientClock;
import io.pocketbus.amqp.web.WebResponse;
import io.pocketbus.spi.Delivery;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes a received message as an HTTP response. */
record ReceivedMessage(Delivery delivery, ClientClock clock) {
    /** A locked message's Location, below the URL of its entity's messages, is where to settle it. */
    WebResponse response(String messagesUrl) {
        Map<String, @Nullable Object> properties = brokerProperties();
        Instant lockedUntil = delivery.lockedUntil();
        if (lockedUntil == null) {
            return response(200, properties);
        }
        properties.put("LockToken", delivery.lockToken());
        properties.put("LockedUntilUtc", MessageHeaders.writeDate(clock.deadlineForClient(lockedUntil)));
        return response(201, properties)
                .withHeader("Location", messagesUrl + "/" + delivery.sequenceNumber() + "/" + delivery.lockToken());
    }

    private WebResponse response(int status, Map<String, @Nullable Object> properties) {
        ServiceBusMessage message = delivery.message();
        Map<String, String> headers = new LinkedHashMap<>();
        message.applicationProperties()
                .forEach((name, value) ->
                        headers.put(MessageHeaders.writeName(name), MessageHeaders.writeProperty(value)));
        properties.values().removeIf(Objects::isNull);
        headers.put(MessageHeaders.BROKER_PROPERTIES, MessageHeaders.writeJson(properties));
        String contentType = message.contentType();
        if (contentType != null) {
            headers.put("Content-Type", MessageHeaders.writeText(contentType));
        }
        return new WebResponse(status, headers, body());
    }

    private Map<String, @Nullable Object> brokerProperties() {
        ServiceBusMessage message = delivery.message();
        Instant scheduled = message.scheduledEnqueueTime();
        Map<String, @Nullable Object> properties = new TreeMap<>();
        properties.put("MessageId", message.messageId());
        properties.put("CorrelationId", message.correlationId());
        properties.put("SessionId", message.sessionId());
        properties.put("PartitionKey", message.partitionKey());
        properties.put("Label", message.subject());
        properties.put("To", message.to());
        properties.put("ReplyTo", message.replyTo());
        properties.put("ReplyToSessionId", message.replyToSessionId());
        properties.put(
                "ScheduledEnqueueTimeUtc",
                scheduled == null ? null : MessageHeaders.writeDate(clock.toClient(scheduled)));
        properties.put("TimeToLive", delivery.timeToLive().toSeconds());
        // Unlike AMQP's header, this count includes the present delivery.
        properties.put("DeliveryCount", delivery.deliveryCount() + 1);
        properties.put("SequenceNumber", delivery.sequenceNumber());
        properties.put("EnqueuedSequenceNumber", delivery.enqueuedSequenceNumber());
        properties.put("EnqueuedTimeUtc", MessageHeaders.writeDate(clock.toClient(delivery.enqueuedTime())));
        properties.put("DeadLetterSource", delivery.deadLetterSource());
        properties.put("State", "Active");
        return properties;
    }

    private byte[] body() {
        ServiceBusMessage message = delivery.message();
        if (message.bodyType() == AmqpMessageBodyType.DATA) {
            return message.body();
        } else if (message.bodyType() == AmqpMessageBodyType.VALUE) {
            Object value = Objects.requireNonNullElse(message.bodyAsValue(), "");
            if (value instanceof String text) {
                return text.getBytes(UTF_8);
            } else if (value instanceof byte[] bytes) {
                return bytes;
            }
        }
        throw new Refusal(
                400,
                "The body of message " + delivery.sequenceNumber() + " is an AMQP structure, which HTTP cannot carry."
                        + " It stays where it is. Receive it over AMQP.");
    }
}
