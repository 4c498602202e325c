package io.pocketbus.explorer.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.CorrelationField;
import io.pocketbus.explorer.json.Bodies;
import io.pocketbus.explorer.json.Json;
import io.pocketbus.spi.Delivery;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Text to look for in messages, ignoring case. In a property it may span the name and the value, as {@code region=eu}. */
final class Search implements Predicate<ServiceBusMessage> {
    enum Part {
        ANY,
        BODY,
        PROPERTY,
        ID,
        REASON
    }

    private final String text;
    private final Part part;

    Search(String text, @Nullable String part) {
        if (text.isEmpty()) {
            throw new IllegalArgumentException("The text of a search is empty, and so would match every message.");
        }
        this.text = text.toLowerCase(Locale.ROOT);
        this.part = part == null ? Part.ANY : Json.constant("part", part, Part.class);
    }

    @Override
    public boolean test(ServiceBusMessage message) {
        Map<String, @Nullable Object> properties = message.applicationProperties();
        return switch (part) {
            case ANY -> inBody(message) || inProperties(message);
            case BODY -> inBody(message);
            case PROPERTY -> inProperties(message);
            case ID -> in(message.messageId()) || in(message.correlationId());
            case REASON ->
                in(properties.get(Delivery.DEAD_LETTER_REASON)) || in(properties.get(Delivery.DEAD_LETTER_DESCRIPTION));
        };
    }

    private boolean inBody(ServiceBusMessage message) {
        return in(new String(Bodies.copyOf(Bodies.bytesOf(message), Integer.MAX_VALUE), UTF_8));
    }

    private boolean inProperties(ServiceBusMessage message) {
        for (CorrelationField field : CorrelationField.values()) {
            String value = field.valueIn(message);
            // Every message has a messageId, so a standard field's name alone is no hit.
            if (value != null && in(text.indexOf('=') < 0 ? value : field.label() + "=" + value)) {
                return true;
            }
        }
        for (Map.Entry<String, @Nullable Object> property :
                message.applicationProperties().entrySet()) {
            if (in(property.getKey() + "=" + property.getValue())) {
                return true;
            }
        }
        return false;
    }

    private boolean in(@Nullable Object value) {
        return value != null && value.toString().toLowerCase(Locale.ROOT).contains(text);
    }
}
