package io.pocketbus.core.trace;

import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.engine.Events;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Events in order, with the heap that they keep alive. Not thread-safe. */
final class EventQueue {
    private static final int EVENT_WEIGHT = 112;

    private final ArrayDeque<BrokerEvent> events = new ArrayDeque<>();
    private long weight;

    long weight() {
        return weight;
    }

    int size() {
        return events.size();
    }

    List<BrokerEvent> toList() {
        return List.copyOf(events);
    }

    void add(BrokerEvent event) {
        weight += weigh(event, events.peekLast());
        events.add(event);
    }

    void removeOldest() {
        BrokerEvent oldest = events.remove();
        weight -= weigh(oldest, events.peekFirst());
    }

    /** A run of events of one message, as a fan-out makes, pays for the message once. */
    @SuppressWarnings("ReferenceEquality")
    private static long weigh(BrokerEvent event, @Nullable BrokerEvent neighbour) {
        boolean shared = neighbour != null && neighbour.message() == event.message();
        String detail = event.detail();
        return EVENT_WEIGHT
                + (detail == null ? 0 : 2L * detail.length())
                + (shared ? 0 : Events.weigh(event.message()));
    }
}
