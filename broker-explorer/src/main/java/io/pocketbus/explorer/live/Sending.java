package io.pocketbus.explorer.live;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.explorer.json.Bodies;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One sending of a message, followed through all of its copies. It keeps only the start of the body. */
final class Sending {
    private static final int PREVIEW_BYTES = 200;

    /** Where a copy is. A dead letter keeps its number, so it stays at the place of its queue or subscription. */
    record Place(String entity, long sequenceNumber) {}

    private record Outcome(Fate fate, @Nullable String reason) {}

    private final SentMessage start;
    private final Map<Place, Outcome> copies = new LinkedHashMap<>(2);
    /** Where it came in last: a topic has it there only until the subscriptions get their copies. */
    private @Nullable Place entry;

    Sending(BrokerEvent first, String entity) {
        ServiceBusMessage message = first.message();
        start = new SentMessage(
                first.number(),
                first.time(),
                entity,
                message.messageId(),
                message.subject(),
                Bodies.preview(message, PREVIEW_BYTES),
                List.of());
    }

    long number() {
        return start.number();
    }

    String messageId() {
        return start.messageId();
    }

    Set<Place> places() {
        return copies.keySet();
    }

    boolean has(Predicate<Fate> wanted) {
        return copies.values().stream().anyMatch(outcome -> wanted.test(outcome.fate));
    }

    /** Tells whether its id, subject, entity or the start of its body has the text, which is in lower case. */
    boolean mentions(String text) {
        return text.isEmpty()
                || Stream.of(start.messageId(), start.subject(), start.entityPath(), start.preview())
                        .anyMatch(part ->
                                part != null && part.toLowerCase(Locale.ROOT).contains(text));
    }

    /** Applies an event, and returns the place that the copy has left by it, if any. */
    @Nullable
    Place apply(BrokerEvent event, Place place, Fate fate) {
        Place left = placeLeftBy(event.kind(), place);
        copies.remove(left);
        if (event.kind() == Kind.ACCEPTED || event.kind() == Kind.ACTIVATED) {
            entry = place;
        }
        Outcome before = copies.get(place);
        boolean backAmongDeadLetters =
                fate == Fate.AVAILABLE && !event.entityPath().equals(place.entity);
        String reason = fate == Fate.REFUSED ? event.detail() : event.reason();
        copies.put(
                place,
                new Outcome(
                        backAmongDeadLetters ? Fate.DEAD_LETTERED : fate,
                        reason == null && before != null ? before.reason : reason));
        return left;
    }

    /** Forgets a copy that has moved on to another entity. */
    void leave(Place place) {
        copies.remove(place);
    }

    SentMessage toLine() {
        Map<Fate, SentMessage.Copies> byFate = new EnumMap<>(Fate.class);
        copies.forEach((place, outcome) -> byFate.merge(
                outcome.fate,
                new SentMessage.Copies(outcome.fate, 1, place.entity, outcome.reason),
                (first, next) ->
                        new SentMessage.Copies(first.fate(), first.count() + 1, first.entityPath(), first.reason())));
        return new SentMessage(
                start.number(),
                start.time(),
                start.entityPath(),
                start.messageId(),
                start.subject(),
                start.preview(),
                List.copyOf(byFate.values()));
    }

    private @Nullable Place placeLeftBy(Kind kind, Place place) {
        boolean publishes = kind == Kind.COPIED || kind == Kind.RULE_FAILED || kind == Kind.UNROUTED;
        if (publishes) {
            Place topic = entry;
            entry = null;
            return topic != null && place.entity.startsWith(topic.entity) ? topic : null;
        }
        return switch (kind) {
            case ACTIVATED -> placeOf(place.entity, Fate.SCHEDULED);
            case RESUBMITTED -> placeOf(place.entity, Fate.DEAD_LETTERED);
            case DEAD_LETTERED -> placeOf(place.entity, Fate.RULE_FAILED);
            default -> null;
        };
    }

    private @Nullable Place placeOf(String entity, Fate fate) {
        return copies.entrySet().stream()
                .filter(copy ->
                        copy.getValue().fate == fate && copy.getKey().entity.equals(entity))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(null);
    }
}
