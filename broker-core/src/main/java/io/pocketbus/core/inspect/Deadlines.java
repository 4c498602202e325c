package io.pocketbus.core.inspect;

import io.pocketbus.core.delivery.MessageStore;
import io.pocketbus.core.delivery.Session;
import io.pocketbus.core.delivery.SessionHold;
import io.pocketbus.core.delivery.Sessions;
import io.pocketbus.core.delivery.StoredMessage;
import io.pocketbus.core.delivery.SubQueues;
import io.pocketbus.core.entity.Destination;
import io.pocketbus.core.entity.Entities;
import io.pocketbus.core.entity.Entity;
import io.pocketbus.core.inspect.Deadline.Kind;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.core.time.Nanos;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Gathers the soonest of a namespace's deadlines, for people to see. Timers know when they fire, but not for what. */
final class Deadlines {
    private final Context context;
    private final int maxCount;
    /** The latest is at the head, to give way to a sooner one. */
    private final PriorityQueue<Found> soonest = new PriorityQueue<>(Found.ORDER.reversed());

    private int added;

    private Deadlines(Context context, int maxCount) {
        this.context = context;
        this.maxCount = maxCount;
    }

    static List<Deadline> of(Entities entities, int maxCount) {
        Deadlines deadlines = new Deadlines(entities.context(), maxCount);
        entities.withSubscriptions().forEach(deadlines::addThoseOf);
        return deadlines.soonest.stream()
                .sorted(Found.ORDER)
                .map(Found::deadline)
                .toList();
    }

    private void addThoseOf(Entity entity) {
        add(entity.idleDeadline(), Kind.IDLE_DELETION, entity.path(), null, null);
        if (entity instanceof Destination destination) {
            for (StoredMessage stored : destination.scheduled().nextDue(maxCount)) {
                Instant due = Objects.requireNonNull(stored.message().scheduledEnqueueTime());
                add(context.nanosAt(due), Kind.SCHEDULED_MESSAGE, entity.path(), stored, null);
            }
        }
        SubQueues subQueues = entity.subQueues();
        if (subQueues != null) {
            subQueues.stores().forEach(this::addThoseOf);
        }
    }

    private void addThoseOf(MessageStore store) {
        for (StoredMessage stored : store.nextToExpire(maxCount)) {
            add(stored.expiresAt(), Kind.MESSAGE_EXPIRY, store.path(), stored, null);
        }
        Sessions sessions = store.sessions();
        if (sessions == null) {
            for (StoredMessage stored : Inspector.inState(store, HeldState.LOCKED, 0, store.lockedCount())) {
                add(stored.lockedUntil(), Kind.LOCK_EXPIRY, store.path(), stored, null);
            }
            return;
        }
        for (Session session : sessions.all()) {
            SessionHold hold = session.hold();
            if (hold != null) {
                add(hold.shownUntil(), Kind.SESSION_LOCK_EXPIRY, store.path(), null, session.id());
            }
        }
    }

    private void add(long at, Kind kind, String path, @Nullable StoredMessage stored, @Nullable String sessionId) {
        if (at == Nanos.NEVER || (soonest.size() == maxCount && at >= soonest.element().at)) {
            return;
        }
        String messageId = stored == null ? null : stored.message().messageId();
        soonest.add(new Found(at, added++, new Deadline(context.instantAt(at), kind, path, messageId, sessionId)));
        if (soonest.size() > maxCount) {
            soonest.remove();
        }
    }

    private record Found(long at, int order, Deadline deadline) {
        static final Comparator<Found> ORDER =
                Comparator.comparingLong(Found::at).thenComparingInt(Found::order);
    }
}
