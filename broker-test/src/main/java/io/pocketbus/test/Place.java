package io.pocketbus.test;

import io.pocketbus.core.BrokerEvent.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The kinds of entity, and what can happen at each. Asking elsewhere would find nothing, and so pass wrongly. */
enum Place {
    QUEUE,
    TOPIC,
    SUBSCRIPTION;

    /** Returns the kind of event if it can happen here. */
    Kind require(Kind kind) {
        List<Place> places = placesOf(kind);
        if (!places.contains(this)) {
            throw new IllegalArgumentException(kind + " never happens at a " + this + ". Ask a "
                    + String.join(" or ", places.stream().map(Place::toString).toList()) + ".");
        }
        return kind;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    private static List<Place> placesOf(Kind kind) {
        return switch (kind) {
            case ACCEPTED, REFUSED, ROLLED_BACK, DUPLICATE_DROPPED, SCHEDULED, SCHEDULE_CANCELLED, ACTIVATED ->
                List.of(QUEUE, TOPIC);
            case UNROUTED -> List.of(TOPIC);
            case COPIED, FILTERED_OUT, RULE_FAILED -> List.of(SUBSCRIPTION);
            case TIME_TO_LIVE_CUT, PURGED, DIALECTS_DIFFER -> Arrays.asList(values());
            default -> List.of(QUEUE, SUBSCRIPTION);
        };
    }
}
