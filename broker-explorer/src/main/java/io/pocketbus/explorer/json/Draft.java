package io.pocketbus.explorer.json;

import com.fasterxml.jackson.databind.JsonNode;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.spi.IsoDurations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A message as a caller writes it: a whole new one, or the changes to a dead letter. */
public final class Draft {
    private static final Map<String, BiConsumer<ServiceBusMessage.Builder, @Nullable String>> TEXTS = Map.of(
            "messageId", ServiceBusMessage.Builder::messageId,
            "subject", ServiceBusMessage.Builder::subject,
            "contentType", ServiceBusMessage.Builder::contentType,
            "correlationId", ServiceBusMessage.Builder::correlationId,
            "sessionId", ServiceBusMessage.Builder::sessionId,
            "partitionKey", ServiceBusMessage.Builder::partitionKey,
            "to", ServiceBusMessage.Builder::to,
            "replyTo", ServiceBusMessage.Builder::replyTo,
            "replyToSessionId", ServiceBusMessage.Builder::replyToSessionId);
    private static final List<String> OTHERS = List.of(
            "body", "bodyBase64", "properties", "removeProperties", "timeToLive", "scheduledEnqueueTime", "delay");

    private final List<Consumer<ServiceBusMessage.Builder>> changes = new ArrayList<>();

    /** Reads all of it at once, so that a mistake is found before any message is changed. */
    public Draft(Fields fields, Instant now) {
        fields.allowing(
                Stream.concat(TEXTS.keySet().stream(), OTHERS.stream()).sorted().toList());
        TEXTS.forEach((name, setter) -> {
            String text = fields.optional(name);
            if (fields.has(name)) {
                changes.add(builder -> setter.accept(builder, text));
            }
        });
        readBody(fields);
        readTimes(fields, now);
        fields.texts("removeProperties")
                .forEach(name -> changes.add(builder -> builder.removeApplicationProperty(name)));
        ValueType.readAll(fields.child("properties"))
                .forEach((name, value) -> changes.add(builder -> builder.applicationProperty(name, value)));
    }

    public ServiceBusMessage toMessage() {
        return applyTo(ServiceBusMessage.builder());
    }

    public ServiceBusMessage applyTo(ServiceBusMessage original) {
        return changes.isEmpty() ? original : applyTo(original.toBuilder());
    }

    private ServiceBusMessage applyTo(ServiceBusMessage.Builder builder) {
        changes.forEach(change -> change.accept(builder));
        return builder.build();
    }

    private void readBody(Fields fields) {
        requireAtMostOne(fields, "body", "bodyBase64");
        JsonNode body = fields.all().get("body");
        byte[] bytes = fields.optional("bodyBase64", "Base64", Base64.getDecoder()::decode);
        if (bytes != null) {
            changes.add(builder -> builder.body(bytes));
        } else if (body != null && !body.isNull()) {
            String text = body.isTextual() ? body.textValue() : body.toString();
            changes.add(builder -> builder.body(text));
        }
    }

    private void readTimes(Fields fields, Instant now) {
        requireAtMostOne(fields, "scheduledEnqueueTime", "delay");
        Duration timeToLive = fields.duration("timeToLive");
        if (fields.has("timeToLive")) {
            changes.add(builder -> builder.timeToLive(timeToLive));
        }
        Instant due = fields.has("delay")
                ? fields.optional("delay", "a duration such as PT5M", text -> now.plus(IsoDurations.parse(text)))
                : fields.optional("scheduledEnqueueTime", "a time such as 2030-01-31T12:00:00Z", Instant::parse);
        if (due != null) {
            changes.add(builder -> builder.scheduledEnqueueTime(due));
        }
    }

    private static void requireAtMostOne(Fields fields, String one, String other) {
        if (fields.has(one) && fields.has(other)) {
            throw new IllegalArgumentException("Give '" + one + "' or '" + other + "', not both.");
        }
    }
}
