package io.pocketbus.explorer.live;

import io.pocketbus.core.Adapters;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.inspect.Inspector;
import io.pocketbus.spi.EntityPath;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The latest messages and each entity's activity. It reads the trace when it is asked, rather than listening, so it
 * costs a sender nothing. If it has fallen far behind, it drops the older events and counts them.
 */
public final class Feed {
    private static final int MOST_EVENTS_AT_ONCE = 20_000;

    /** The messages that the list can be narrowed to. */
    public enum Only {
        LOST,
        DEAD_LETTERED
    }

    /**
     * The list at one moment.
     *
     * @param matching how many of the messages that are kept match, whatever the limit
     * @param sent how many messages the feed has seen sent
     * @param droppedEvents how many events it has not seen
     */
    public record View(
            List<SentMessage> messages, int matching, long sent, long droppedEvents, Activity.Minute activity) {}

    private final Pocketbus bus;
    private final Inspector inspector;
    private final Map<String, Activity> byEntity = new HashMap<>();
    private Activity total = new Activity();
    private Sendings sendings = new Sendings();
    private long lastEvent;
    private long resetAfter;
    private long sent;
    private long droppedEvents;

    public Feed(Pocketbus bus) {
        this.bus = bus;
        inspector = Adapters.inspector(bus);
    }

    public synchronized View view(@Nullable Only only, String text, int limit) {
        Instant now = catchUp();
        String wanted = text.toLowerCase(Locale.ROOT);
        Predicate<Fate> fate = only == Only.LOST ? Fate::isSilentLoss : Fate.DEAD_LETTERED::equals;
        List<Sending> matching =
                sendings.matching(sending -> (only == null || sending.has(fate)) && sending.mentions(wanted));
        List<SentMessage> lines =
                matching.stream().limit(limit).map(Sending::toLine).toList();
        return new View(lines, matching.size(), sent, droppedEvents, total.minuteUntil(now));
    }

    public synchronized Activity.Minute activityOf(String entityPath) {
        Instant now = catchUp();
        return activity(entityPath).minuteUntil(now);
    }

    private Instant catchUp() {
        Inspector.TracePosition position = inspector.tracePosition();
        if (position.resetAfter() != resetAfter) {
            resetAfter = position.resetAfter();
            lastEvent = resetAfter;
            sendings = new Sendings();
            total = new Activity();
            byEntity.clear();
        }
        long from = Math.max(lastEvent, position.latest() - MOST_EVENTS_AT_ONCE);
        List<BrokerEvent> events =
                position.latest() == lastEvent ? List.of() : bus.eventsAfter(from, 2 * MOST_EVENTS_AT_ONCE);
        for (BrokerEvent event : events) {
            if (event.number() > lastEvent + 1) {
                droppedEvents += event.number() - lastEvent - 1;
                sendings.forgetHeld();
            }
            lastEvent = event.number();
            apply(event);
        }
        Instant now = inspector.now();
        byEntity.values().removeIf(activity -> activity.isIdleAt(now));
        return now;
    }

    private void apply(BrokerEvent event) {
        Kind kind = event.kind();
        int subQueue = event.entityPath().indexOf("/$");
        String entity = subQueue < 0 ? event.entityPath() : event.entityPath().substring(0, subQueue);
        Instant time = event.time();
        if (sendings.apply(event, entity)) {
            sent++;
            total.arrived(time);
        }
        boolean consumed = kind == Kind.COMPLETED || kind == Kind.RECEIVED_AND_DELETED;
        if (consumed) {
            total.left(time);
        }
        if (consumed || kind == Kind.FORWARDED) {
            activity(entity).left(time);
        } else if (kind == Kind.ACCEPTED || kind == Kind.RESUBMITTED) {
            activity(entity).arrived(time);
        } else if (kind == Kind.COPIED) {
            activity(entity).arrived(time);
            activity(EntityPath.parse(entity).name()).left(time);
        }
    }

    private Activity activity(String entityPath) {
        return byEntity.computeIfAbsent(entityPath, path -> new Activity());
    }
}
