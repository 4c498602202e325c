package io.pocketbus.explorer.json;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.CorrelationField;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.HeldMessage;
import io.pocketbus.core.inspect.HeldState;
import io.pocketbus.spi.Delivery;
import java.time.ZoneOffset;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Messages and what happened to them. Sequence numbers are text, since those of partitions exceed JavaScript's. */
public final class MessageJson {
    private MessageJson() {}

    public static ObjectNode write(ServiceBusMessage message, int bodyLimit) {
        ObjectNode json = Json.object();
        for (CorrelationField field : CorrelationField.values()) {
            Json.putIfPresent(json, field.label(), field.valueIn(message));
        }
        Json.putIfPresent(json, "partitionKey", message.partitionKey());
        Json.putIfPresent(json, "timeToLive", message.timeToLive());
        Json.putIfPresent(json, "scheduledEnqueueTime", message.scheduledEnqueueTime());
        json.set("properties", ValueType.writeAll(message.applicationProperties()));
        json.put("bodyType", Json.name(message.bodyType()));
        Bodies.write(json, Bodies.bytesOf(message), bodyLimit);
        return json;
    }

    public static ObjectNode write(HeldMessage held, int bodyLimit) {
        ObjectNode json = Json.object()
                .put("entityPath", held.entityPath())
                .put("sequenceNumber", Long.toString(held.sequenceNumber()))
                .put("state", Json.name(HeldState.of(held)))
                .put("deliveryCount", held.deliveryCount())
                .put("enqueuedTime", held.enqueuedTime().toString())
                .put("expired", held.expired());
        boolean neverExpires = held.expiresAt().atOffset(ZoneOffset.UTC).getYear() == 9999;
        Json.putIfPresent(json, "expiresAt", neverExpires ? null : held.expiresAt());
        Json.putIfPresent(json, "lockedUntil", held.lockedUntil());
        Map<String, @Nullable Object> properties = held.message().applicationProperties();
        Json.putIfPresent(json, "deadLetterReason", properties.get(Delivery.DEAD_LETTER_REASON));
        Json.putIfPresent(json, "deadLetterErrorDescription", properties.get(Delivery.DEAD_LETTER_DESCRIPTION));
        return json.set("message", write(held.message(), bodyLimit));
    }

    public static ObjectNode write(BrokerEvent event) {
        ObjectNode json = Json.object()
                .put("number", event.number())
                .put("kind", Json.name(event.kind()))
                .put("time", event.time().toString())
                .put("messageId", event.message().messageId())
                .put("entityPath", event.entityPath())
                .put("sequenceNumber", Long.toString(event.sequenceNumber()))
                .put("deliveryCount", event.deliveryCount());
        Json.putIfPresent(json, "reason", event.reason());
        Json.putIfPresent(json, "rule", event.rule());
        Json.putIfPresent(json, "destination", event.destination());
        Json.putIfPresent(json, "detail", event.detail());
        return json;
    }
}
