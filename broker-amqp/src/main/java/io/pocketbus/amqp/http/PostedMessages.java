package io.pocketbus.amqp.http;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.amqp.web.WebRequest;
import io.pocketbus.spi.TimeSpans;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads what a client posts: one message in the body and headers, or a batch in JSON. */
final class PostedMessages {
    private static final String BATCH = "application/vnd.microsoft.servicebus.json";

    private PostedMessages() {}

    static List<ServiceBusMessage> read(WebRequest request) {
        return request.header("Content-Type").equalsIgnoreCase(BATCH) ? batch(request) : List.of(single(request));
    }

    private static ServiceBusMessage single(WebRequest request) {
        byte[] body = new byte[request.body().remaining()];
        request.body().duplicate().get(body);
        ServiceBusMessage.Builder message = ServiceBusMessage.builder()
                .body(body)
                .contentType(request.headers().get("Content-Type"));
        request.headers().forEach((name, value) -> {
            if (MessageHeaders.isApplicationProperty(name)) {
                message.applicationProperty(name, MessageHeaders.readProperty(value));
            }
        });
        try {
            setBrokerProperties(
                    message, MessageHeaders.JSON.readTree(request.header(MessageHeaders.BROKER_PROPERTIES)));
        } catch (JsonProcessingException e) {
            throw new Refusal(400, "BrokerProperties must be a JSON object. " + e.getOriginalMessage());
        }
        return message.build();
    }

    private static List<ServiceBusMessage> batch(WebRequest request) {
        String expected = "A batch must be a JSON array of one or more objects, each with a string named Body.";
        JsonNode array;
        try {
            array = MessageHeaders.JSON.readTree(request.jsonBody());
        } catch (IOException e) {
            throw new Refusal(400, expected + " " + e.getMessage());
        }
        List<ServiceBusMessage> messages = new ArrayList<>();
        for (JsonNode item : array) {
            if (!array.isArray() || !item.path("Body").isTextual()) {
                throw new Refusal(400, expected);
            }
            messages.add(batched(item));
        }
        if (messages.isEmpty()) {
            throw new Refusal(400, expected);
        }
        return messages;
    }

    private static ServiceBusMessage batched(JsonNode item) {
        ServiceBusMessage.Builder message = ServiceBusMessage.builder();
        String body = item.path("Body").asText();
        if (item.path("IsBodyBase64").asBoolean()) {
            message.body(Base64.getDecoder().decode(body));
        } else {
            message.body(body);
        }
        setBrokerProperties(message, item.path(MessageHeaders.BROKER_PROPERTIES));
        for (Map.Entry<String, JsonNode> property : fieldsOf("UserProperties", item.path("UserProperties"))) {
            message.applicationProperty(property.getKey(), simpleValue(property.getKey(), property.getValue()));
        }
        return message.build();
    }

    /** Azure ignores the other keys, so that what was received can be posted again. */
    private static void setBrokerProperties(ServiceBusMessage.Builder message, JsonNode properties) {
        for (Map.Entry<String, JsonNode> property : fieldsOf(MessageHeaders.BROKER_PROPERTIES, properties)) {
            String name = property.getKey();
            JsonNode value = property.getValue();
            if (value.isNull()) {
                continue;
            }
            switch (name.toLowerCase(Locale.ROOT)) {
                case "messageid" -> message.messageId(text(name, value));
                case "correlationid" -> message.correlationId(text(name, value));
                case "sessionid" -> message.sessionId(text(name, value));
                case "partitionkey" -> message.partitionKey(text(name, value));
                case "label" -> message.subject(text(name, value));
                case "contenttype" -> message.contentType(text(name, value));
                case "to" -> message.to(text(name, value));
                case "replyto" -> message.replyTo(text(name, value));
                case "replytosessionid" -> message.replyToSessionId(text(name, value));
                case "timetolive" -> message.timeToLive(seconds(text(name, value)));
                case "timetolivetimespan" -> message.timeToLive(timeSpan(text(name, value)));
                case "scheduledenqueuetimeutc" -> message.scheduledEnqueueTime(time(text(name, value)));
                default -> {}
            }
        }
    }

    private static Iterable<Map.Entry<String, JsonNode>> fieldsOf(String name, JsonNode object) {
        if (!object.isObject() && !object.isMissingNode() && !object.isNull()) {
            throw new Refusal(400, name + " must be a JSON object.");
        }
        return object.properties();
    }

    private static String text(String name, JsonNode value) {
        return String.valueOf(simpleValue(name, value));
    }

    private static @Nullable Object simpleValue(String name, JsonNode value) {
        if (value.isContainerNode() || value.isBigInteger()) {
            throw new Refusal(400, "'" + name + "' must be a string, a boolean or a number of at most 64 bits.");
        } else if (value.isIntegralNumber()) {
            return value.longValue();
        } else if (value.isNumber()) {
            return value.doubleValue();
        }
        return value.isBoolean() ? Boolean.valueOf(value.booleanValue()) : value.textValue();
    }

    private static Duration seconds(String text) {
        try {
            return Duration.ofMillis(Math.round(Double.parseDouble(text) * 1_000));
        } catch (NumberFormatException e) {
            throw new Refusal(400, "TimeToLive must be a number of seconds, but was '" + text + "'.");
        }
    }

    private static Duration timeSpan(String text) {
        try {
            return TimeSpans.parse(text);
        } catch (NumberFormatException | DateTimeException e) {
            throw new Refusal(400, "TimeToLiveTimeSpan must be like 1.02:30:00 or 00:00:40, but was '" + text + "'.");
        }
    }

    private static Instant time(String text) {
        try {
            return MessageHeaders.readDate(text)
                    .orElseGet(() -> OffsetDateTime.parse(text).toInstant());
        } catch (DateTimeParseException e) {
            throw new Refusal(
                    400,
                    "ScheduledEnqueueTimeUtc must be like 'Tue, 01 Jan 2030 12:00:00 GMT', but was '" + text + "'.");
        }
    }
}
