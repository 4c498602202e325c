package io.pocketbus.core.routing;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.delivery.Lifecycle;
import io.pocketbus.core.delivery.Partitions;
import io.pocketbus.core.delivery.SharedContent;
import io.pocketbus.core.delivery.StoredMessage;
import io.pocketbus.core.entity.Destination;
import io.pocketbus.core.entity.Entities;
import io.pocketbus.core.entity.Queue;
import io.pocketbus.core.entity.Routes;
import io.pocketbus.core.entity.Topic;
import io.pocketbus.core.journal.ForwardingHistory;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.core.runtime.EventDetails;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Takes a message that has been let in to where it belongs: dropped as a duplicate, scheduled, stored or fanned out. */
public final class Router implements Routes {
    /** Stands for a sequence number that has not been given out. */
    public static final long NO_NUMBER = 0;

    private final Context context;
    private final Entities entities;
    private final Forwarder forwarder;

    /** Creates the routing of a namespace that has no entities yet. */
    public Router(Context context) {
        this.context = context;
        entities = new Entities(context, this);
        forwarder = new Forwarder(context, entities, this);
    }

    /** Returns the entities between which it routes. */
    public Entities entities() {
        return entities;
    }

    @Override
    public Forwarder forwarder() {
        return forwarder;
    }

    /**
     * Takes in a sender's message that {@link Admission} has let through.
     *
     * @param givenNumber the number that a caller who schedules has been told (SCH-2), or {@link #NO_NUMBER}
     */
    public void accept(Destination to, ServiceBusMessage message, long givenNumber) {
        accept(to, message, givenNumber, ForwardingHistory.DIRECT, null);
    }

    /** Appends a scheduled message as if it were sent anew: it gets a new number, and its time to live starts (SCH-3, TTL-8). */
    @Override
    public void activate(Destination at, StoredMessage due, long enqueuedAt) {
        long number = at.partitions().nextNumber(Partitions.of(due.sequenceNumber()));
        StoredMessage stored = new StoredMessage(
                due.message(), number, number, enqueuedAt, due.timeToLive(), due.history(), due.shared());
        context.events().emit(Kind.ACTIVATED, at, stored);
        enqueue(at, stored);
    }

    void accept(
            Destination to,
            ServiceBusMessage message,
            long givenNumber,
            ForwardingHistory history,
            @Nullable SharedContent shared) {
        to.accessed();
        if (to.isDuplicate(message)) {
            Duration window = to.options().duplicateDetectionHistoryTimeWindow();
            context.events().emit(Kind.DUPLICATE_DROPPED, to, message, EventDetails.limitedBy(window));
            return;
        }
        long number = keepsNumber(to, message, givenNumber) ? givenNumber : to.nextNumber(message);
        StoredMessage stored = to.record(message, number, history, shared);
        context.events().emit(Kind.ACCEPTED, to, stored, EventDetails.from(history.source()));
        if (to.scheduled().holdsBack(stored)) {
            Lifecycle.schedule(to.scheduled(), stored);
        } else {
            enqueue(to, stored);
        }
    }

    /** A message whose time came during its transaction must not overtake those that arrived meanwhile (SCH-3). */
    private static boolean keepsNumber(Destination to, ServiceBusMessage message, long givenNumber) {
        return givenNumber != NO_NUMBER
                && (to.scheduled().isForLater(message) || to.partitions().isLatest(givenNumber));
    }

    private void enqueue(Destination to, StoredMessage stored) {
        if (to instanceof Queue queue) {
            Lifecycle.enqueue(queue.subQueues(), stored);
            if (queue.requiresSession() && stored.message().sessionId() == null) {
                context.noteDialectCase(Dialect.Case.MISSING_SESSION_ID, queue, stored.message());
            }
        } else {
            new FanOut((Topic) to, stored).run();
        }
    }
}
