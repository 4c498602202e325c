package io.pocketbus.explorer.live;

import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.explorer.live.Sending.Place;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The latest sendings, in bounded memory. Those in trouble are kept apart, so that a flood of others cannot hide them. */
final class Sendings {
    private static final int MOST_ORDINARY = 2000;
    private static final int MOST_TROUBLED = 1000;
    private static final int MOST_COPIES = 100_000;

    private final NavigableMap<Long, Sending> ordinary = new TreeMap<>();
    private final NavigableMap<Long, Sending> troubled = new TreeMap<>();
    /** An id may be used again, so it only leads to the sending of a copy that has no place yet. */
    private final Map<String, Sending> latestById = new HashMap<>();

    private final Map<Place, Sending> byPlace = new HashMap<>();
    /** The last event, if it was a forward: the next arrival of that message continues it. */
    private @Nullable Sending forwarded;

    /** Applies an event of the queue, topic or subscription, and tells whether a sender's message began with it. */
    boolean apply(BrokerEvent event, String entity) {
        Kind kind = event.kind();
        Place place = new Place(entity, event.sequenceNumber());
        String messageId = event.message().messageId();
        Fate fate = Fate.after(kind);
        if (kind == Kind.FORWARDED) {
            forwarded = byPlace.remove(place);
            if (forwarded != null) {
                forwarded.leave(place);
            }
        }
        if (fate == null) {
            return false;
        }
        boolean arrives = isArrival(kind);
        Sending sending = arrives ? takeForwarded(messageId) : find(kind, place, messageId);
        boolean begins = sending == null;
        boolean trouble = fate.isSilentLoss() || fate == Fate.DEAD_LETTERED;
        if (sending == null) {
            if (!arrives && !trouble && kind != Kind.RESUBMITTED) {
                return false;
            }
            sending = new Sending(event, entity);
            ordinary.put(sending.number(), sending);
        }
        byPlace.remove(sending.apply(event, place, fate));
        if (place.sequenceNumber() != 0) {
            byPlace.put(place, sending);
        }
        if (fate.isHeld()) {
            latestById.put(messageId, sending);
        }
        if (trouble && ordinary.remove(sending.number()) != null) {
            troubled.put(sending.number(), sending);
        }
        forgetOldest();
        return begins && arrives;
    }

    /** Returns those that are wanted, newest first. */
    List<Sending> matching(Predicate<Sending> wanted) {
        return Stream.concat(ordinary.values().stream(), troubled.values().stream())
                .filter(wanted)
                .sorted(Comparator.comparingLong(Sending::number).reversed())
                .toList();
    }

    /** After events were missed, the fate of a copy that was still held is unknown. */
    void forgetHeld() {
        matching(sending -> sending.has(Fate::isHeld)).forEach(this::forget);
    }

    private static boolean isArrival(Kind kind) {
        return kind == Kind.ACCEPTED
                || kind == Kind.DUPLICATE_DROPPED
                || kind == Kind.REFUSED
                || kind == Kind.ROLLED_BACK;
    }

    private @Nullable Sending takeForwarded(String messageId) {
        Sending sending = forwarded;
        forwarded = null;
        return sending != null && sending.messageId().equals(messageId) ? sending : null;
    }

    private @Nullable Sending find(Kind kind, Place place, String messageId) {
        Sending known = byPlace.get(place);
        // An entity that is deleted and created again repeats its numbers.
        if (known != null && known.messageId().equals(messageId)) {
            return known;
        }
        return switch (kind) {
            case COPIED, RULE_FAILED, UNROUTED, ACTIVATED, RESUBMITTED, DEAD_LETTERED -> latestById.get(messageId);
            default -> null;
        };
    }

    private void forgetOldest() {
        while (!ordinary.isEmpty()
                && (ordinary.size() > MOST_ORDINARY
                        || (byPlace.size() > MOST_COPIES && ordinary.size() > troubled.size()))) {
            forget(ordinary.firstEntry().getValue());
        }
        while (!troubled.isEmpty() && (troubled.size() > MOST_TROUBLED || byPlace.size() > MOST_COPIES)) {
            forget(troubled.firstEntry().getValue());
        }
    }

    private void forget(Sending sending) {
        ordinary.remove(sending.number());
        troubled.remove(sending.number());
        latestById.remove(sending.messageId(), sending);
        sending.places().forEach(place -> byPlace.remove(place, sending));
    }
}
