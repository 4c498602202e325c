package io.pocketbus.explorer.api;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.Adapters;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.core.HeldMessage;
import io.pocketbus.core.MessageTrace;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.inspect.Inspector;
import io.pocketbus.explorer.json.Json;
import io.pocketbus.explorer.json.MessageJson;
import io.pocketbus.explorer.json.RuleJson;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** All that is known of the messages with one id: what happened, where they are now, and what the rules make of them. */
final class Story {
    private static final int MOST_ITEMS = 1000;

    private final Inspector inspector;
    private final String messageId;
    private final MessageTrace trace;

    Story(Pocketbus bus, String messageId) {
        this.inspector = Adapters.inspector(bus);
        this.messageId = messageId;
        trace = bus.explain(messageId);
    }

    /** Tells whether a queue stored the message, or a topic applied its rules to it. */
    static boolean takesIn(BrokerEvent event) {
        return event.kind() == Kind.ACCEPTED || event.kind() == Kind.ACTIVATED;
    }

    /** Returns the content of the wanted copy, or else as it was first sent, or else of any copy. */
    Optional<ServiceBusMessage> content(Predicate<HeldMessage> wanted) {
        return trace.copies().stream()
                .filter(wanted)
                .map(HeldMessage::message)
                .findFirst()
                .or(() -> trace.events().stream().map(BrokerEvent::message).findFirst())
                .or(() -> trace.copies().stream().map(HeldMessage::message).findFirst());
    }

    ObjectNode toJson(Predicate<HeldMessage> wanted, int bodyLimit) {
        List<BrokerEvent> events = trace.events()
                .subList(
                        Math.max(0, trace.events().size() - MOST_ITEMS),
                        trace.events().size());
        List<HeldMessage> copies = trace.copies().stream()
                .sorted(Comparator.comparing(wanted.negate()::test))
                .limit(MOST_ITEMS)
                .toList();
        ObjectNode json = Json.object()
                .put("messageId", messageId)
                .put(
                        "complete",
                        trace.isComplete() && events.size() == trace.events().size())
                .put(
                        "text",
                        new MessageTrace(messageId, null, events, copies, trace.recording(), trace.forgottenEvents())
                                .toString());
        content(wanted).ifPresent(message -> json.set("message", MessageJson.write(message, bodyLimit)));
        json.set("events", Json.array(events, MessageJson::write));
        json.set("copies", Json.array(copies, held -> MessageJson.write(held, 0)));
        return json.set("verdicts", verdicts());
    }

    /** Asks the rules of each topic that took the message in, about the last time that it did. */
    private ArrayNode verdicts() {
        Map<String, BrokerEvent> arrivals = new LinkedHashMap<>();
        trace.events().stream().filter(Story::takesIn).forEach(event -> arrivals.put(event.entityPath(), event));
        ArrayNode json = Json.object().arrayNode();
        for (BrokerEvent arrival : arrivals.values()) {
            inspector
                    .verdicts(arrival)
                    .forEach((subscription, rules) -> json.addObject()
                            .put("entityPath", subscription)
                            .set("rules", Json.array(rules, RuleJson::write)));
        }
        return json;
    }
}
