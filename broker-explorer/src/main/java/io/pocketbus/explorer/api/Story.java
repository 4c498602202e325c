package io.pocketbus.explorer.api;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pocketbus.MessagingEntityNotFoundException;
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
import io.pocketbus.spi.EntityPath;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that is known of the messages with one id: what happened, where they are now, and what the rules make of them. */
final class Story {
    private static final int MOST_ITEMS = 1000;

    /** Where a copy is, or once was. */
    record Place(EntityPath path, long sequenceNumber) {
        boolean holds(HeldMessage held) {
            return held.sequenceNumber() == sequenceNumber && held.entityPath().equalsIgnoreCase(path.toString());
        }
    }

    private final Inspector inspector;
    private final String messageId;
    private final Predicate<HeldMessage> isWanted;
    private final long sending;
    private final MessageTrace trace;

    /**
     * Gathers a story.
     *
     * @param wanted the copy whose content it is to show
     * @param sending the number of the event whose content it is to show otherwise, since an id may be sent again
     * @param quick whether to look for copies only where the events and {@code wanted} point, if they point anywhere.
     *     Reading every entity holds the namespace's lock for long, which a page that keeps asking must not do.
     */
    Story(Pocketbus bus, String messageId, @Nullable Place wanted, long sending, boolean quick) {
        this.inspector = Adapters.inspector(bus);
        this.messageId = messageId;
        this.sending = sending;
        isWanted = held -> wanted != null && wanted.holds(held);
        MessageTrace known = quick ? Adapters.eventsOf(bus, messageId) : null;
        trace = known == null || (known.events().isEmpty() && wanted == null)
                ? bus.explain(messageId)
                : with(known, known.events(), copiesAlong(known.events(), wanted));
    }

    /** Tells whether a queue stored the message, or a topic applied its rules to it. */
    static boolean takesIn(BrokerEvent event) {
        return event.kind() == Kind.ACCEPTED || event.kind() == Kind.ACTIVATED;
    }

    /** Returns the content of the wanted copy, or else as it was sent, or else of any copy. */
    Optional<ServiceBusMessage> content() {
        return trace.copies().stream()
                .filter(isWanted)
                .map(HeldMessage::message)
                .findFirst()
                .or(() -> eventsFromSending().map(BrokerEvent::message).findFirst())
                .or(() -> trace.copies().stream().map(HeldMessage::message).findFirst());
    }

    ObjectNode toJson(int bodyLimit) {
        List<BrokerEvent> all = trace.events();
        List<BrokerEvent> events = all.subList(Math.max(0, all.size() - MOST_ITEMS), all.size());
        List<HeldMessage> copies = trace.copies().stream()
                .sorted(Comparator.comparing(isWanted.negate()::test))
                .limit(MOST_ITEMS)
                .toList();
        ObjectNode json = Json.object()
                .put("messageId", messageId)
                .put("complete", trace.isComplete() && events.size() == all.size())
                .put("text", with(trace, events, copies).toString());
        content().ifPresent(message -> json.set("message", MessageJson.write(message, bodyLimit)));
        json.set("events", Json.array(events, MessageJson::write));
        json.set("copies", Json.array(copies, held -> MessageJson.write(held, 0)));
        return json.set("verdicts", verdicts());
    }

    private static MessageTrace with(MessageTrace trace, List<BrokerEvent> events, List<HeldMessage> copies) {
        return new MessageTrace(trace.messageId(), null, events, copies, trace.recording(), trace.forgottenEvents());
    }

    private List<HeldMessage> copiesAlong(List<BrokerEvent> events, @Nullable Place wanted) {
        Stream<Place> visited = events.stream()
                .filter(event -> event.sequenceNumber() != 0)
                .map(event -> new Place(EntityPath.parse(event.entityPath()), event.sequenceNumber()));
        return Stream.concat(Stream.ofNullable(wanted), visited)
                .distinct()
                .flatMap(this::copyAt)
                .distinct()
                .toList();
    }

    private Stream<HeldMessage> copyAt(Place place) {
        try {
            return inspector.messages(place.path(), null, place.sequenceNumber(), 1).stream()
                    .filter(held ->
                            place.holds(held) && held.message().messageId().equals(messageId));
        } catch (MessagingEntityNotFoundException deletedSince) {
            return Stream.empty();
        }
    }

    private Stream<BrokerEvent> eventsFromSending() {
        return trace.events().stream().filter(event -> event.number() >= sending);
    }

    /** Asks the rules of each topic that took the message in: about the chosen sending, or else about the last. */
    private ArrayNode verdicts() {
        Map<String, BrokerEvent> arrivals = new LinkedHashMap<>();
        eventsFromSending()
                .filter(Story::takesIn)
                .forEach(event ->
                        arrivals.merge(event.entityPath(), event, (earlier, later) -> sending > 0 ? earlier : later));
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
