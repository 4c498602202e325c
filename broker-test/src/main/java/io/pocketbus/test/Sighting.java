package io.pocketbus.test;

import io.pocketbus.AmqpMessageBodyType;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.HeldMessage;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A message as an assertion came upon it: held by an entity, received, or in the trace.
 *
 * @param message the content, with a dead letter's reason among the properties
 * @param deliveryCount null for a message that has not met the broker
 * @param state null unless an entity holds it or it was received
 * @param whereabouts its string is one line for a failure, and is made only then
 */
record Sighting(
        ServiceBusMessage message,
        @Nullable Integer deliveryCount,
        @Nullable ServiceBusMessageState state,
        Object whereabouts) {
    private static final int MOST_SHOWN = 20;
    private static final int LONGEST_TEXT = 200;

    static Sighting of(HeldMessage held) {
        return new Sighting(held.message(), held.deliveryCount(), held.state(), held);
    }

    static Sighting of(BrokerEvent event) {
        return new Sighting(event.message(), event.deliveryCount(), null, event);
    }

    static Sighting of(ServiceBusReceivedMessage received) {
        ServiceBusMessage content = received.toMessage().toBuilder()
                .applicationProperties(received.applicationProperties())
                .build();
        return new Sighting(content, received.deliveryCount(), received.state(), show(received.messageId()));
    }

    /** Lists the first messages, a line each. */
    static String list(List<Sighting> messages) {
        if (messages.isEmpty()) {
            return " none.";
        }
        String more = messages.size() > MOST_SHOWN ? "\n  and " + (messages.size() - MOST_SHOWN) + " more" : "";
        return messages.stream().limit(MOST_SHOWN).map(one -> "\n  " + one).collect(Collectors.joining()) + more;
    }

    /** Writes a user's value short and on one line, and so that 1, 1L and "1" can be told apart. */
    static String show(@Nullable Object value) {
        if (value instanceof List<?> list) {
            return list.stream()
                    .limit(MOST_SHOWN)
                    .map(Sighting::show)
                    .collect(Collectors.joining(", ", "[", list.size() > MOST_SHOWN ? ", ...]" : "]"));
        }
        String whole = String.valueOf(value);
        StringBuilder text = new StringBuilder();
        whole.chars()
                .limit(LONGEST_TEXT)
                .forEach(c -> text.append(
                        Character.isISOControl(c) ? String.format(Locale.ROOT, "\\u%04x", c) : Character.toString(c)));
        text.append(whole.length() > LONGEST_TEXT ? "..." : "");
        return value instanceof String ? "\"" + text + "\"" : text + (value instanceof Long ? "L" : "");
    }

    @Nullable
    Object property(String name) {
        return message.applicationProperties().get(name);
    }

    /** A JMS text message has its text as an AMQP value. */
    private boolean isText() {
        return message.bodyType() == AmqpMessageBodyType.DATA
                || (message.bodyType() == AmqpMessageBodyType.VALUE && message.bodyAsValue() instanceof String);
    }

    @Override
    public String toString() {
        Object body = isText() ? message.bodyAsString() : message.bodyType();
        Map<String, ?> properties = message.applicationProperties();
        return whereabouts + "; body " + show(body) + (properties.isEmpty() ? "" : "; properties " + show(properties));
    }
}
