package io.pocketbus.core.inspect;

import io.pocketbus.MessageNotFoundException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.HeldMessage;
import io.pocketbus.core.delivery.Lifecycle;
import io.pocketbus.core.delivery.MessageHolder;
import io.pocketbus.core.delivery.MessageStore;
import io.pocketbus.core.delivery.Session;
import io.pocketbus.core.delivery.SessionHold;
import io.pocketbus.core.delivery.Sessions;
import io.pocketbus.core.delivery.StoredMessage;
import io.pocketbus.core.delivery.SubQueues;
import io.pocketbus.core.engine.Broker;
import io.pocketbus.core.entity.Entity;
import io.pocketbus.core.entity.Rule;
import io.pocketbus.core.entity.Subscription;
import io.pocketbus.core.entity.Topic;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.core.runtime.Events;
import io.pocketbus.spi.EntityPath;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Looks into a namespace a page at a time. Each call is one operation. Looking never locks a message, counts a delivery
 * or keeps an entity alive, whatever its status. A path that names no entity is a {@link
 * io.pocketbus.MessagingEntityNotFoundException}.
 */
public final class Inspector {
    private static final int MESSAGES_READ_AT_ONCE = 1024;

    private final Broker broker;

    /** Looks into the namespace of this engine. */
    public Inspector(Broker broker) {
        this.broker = broker;
    }

    /**
     * How far the stream of events has come.
     *
     * @param latest the number of the latest event
     * @param resetAfter the number of the last event that a reset has wiped out, or 0
     */
    public record TracePosition(long latest, long resetAfter) {}

    public Instant now() {
        return broker.scheduler().now();
    }

    public TracePosition tracePosition() {
        return broker.readEntities(entities -> {
            Events events = entities.context().events();
            return new TracePosition(events.lastNumber(), events.lastNumberBeforeReset());
        });
    }

    /** Returns every queue and topic, each topic followed by its subscriptions. */
    public List<EntityView> entities() {
        return broker.readEntities(entities ->
                entities.withSubscriptions().stream().map(Inspector::view).toList());
    }

    public EntityView entity(EntityPath path) {
        if (path.subQueue() != null) {
            throw new IllegalArgumentException(
                    "'" + path + "' is part of an entity. Give the path '" + path.withSubQueue(null) + "'.");
        }
        return broker.readEntities(entities -> view(entities.entity(path)));
    }

    /** Returns the messages at a path from a sequence number on, in order: those in one state, or with null all. */
    public List<HeldMessage> messages(EntityPath path, @Nullable HeldState state, long from, int maxCount) {
        return broker.readEntities(entities -> entities.holdersAt(path).stream()
                .flatMap(holder ->
                        inState(holder, state, from, maxCount).stream().map(holder::view))
                .sorted(Comparator.comparingLong(HeldMessage::sequenceNumber))
                .limit(maxCount)
                .toList());
    }

    /** Returns one message, or throws {@link io.pocketbus.MessageNotFoundException}. */
    public HeldMessage message(EntityPath path, long sequenceNumber) {
        return messages(path, null, sequenceNumber, 1).stream()
                .filter(held -> held.sequenceNumber() == sequenceNumber)
                .findFirst()
                .orElseThrow(() -> notFound(path, sequenceNumber));
    }

    /**
     * Returns every copy of the wanted messages. This reads the whole namespace, as no index by id is worth its keep.
     *
     * @param wanted runs under the lock, so it must not be a user's code
     */
    public List<HeldMessage> everywhere(Predicate<ServiceBusMessage> wanted) {
        return broker.readEntities(entities -> entities.withSubscriptions().stream()
                .flatMap(entity -> entity.holders().stream())
                .flatMap(holder -> holder.messages().toList().stream()
                        .filter(stored -> wanted.test(stored.message()))
                        .map(holder::view))
                .toList());
    }

    /** Returns an entity's sessions in order of their ids, from the given one on. */
    public List<SessionView> sessions(EntityPath path, String from, int maxCount) {
        return broker.readEntities(entities -> {
            Sessions sessions = entities.store(path).sessions();
            if (sessions == null) {
                throw new IllegalArgumentException("'" + path + "' does not require sessions, so it has none.");
            }
            NavigableMap<String, Session> first = new TreeMap<>();
            for (Session session : sessions.all()) {
                boolean fits = first.size() < maxCount || session.id().compareTo(first.lastKey()) < 0;
                if (fits && session.id().compareTo(from) >= 0) {
                    first.put(session.id(), session);
                    if (first.size() > maxCount) {
                        first.pollLastEntry();
                    }
                }
            }
            return first.values().stream()
                    .map(session -> view(entities.context(), session))
                    .toList();
        });
    }

    /** Returns what time will do next, soonest first. */
    public List<Deadline> deadlines(int maxCount) {
        return broker.readEntities(entities -> Deadlines.of(entities, maxCount));
    }

    /** Returns where a message would go if it were sent now, or throws what its sender would get. */
    public List<Stop> dryRun(EntityPath destination, ServiceBusMessage message) {
        return broker.readEntities(entities -> DryRun.of(broker.router(), entities.destination(destination), message));
    }

    /**
     * Returns what the present rules make of a message that a topic took in, by subscription. It is empty if the event's
     * entity is no topic.
     */
    public Map<String, List<Verdict>> verdicts(BrokerEvent arrival) {
        return broker.readEntities(entities -> entities.find(arrival.entityPath()) instanceof Topic topic
                ? verdictsAt(topic, arrival).bySubscription()
                : Map.of());
    }

    /** Returns what a rule, which need not exist, makes of a message that a topic took in. */
    public Verdict verdict(RuleProperties rule, BrokerEvent arrival) {
        return broker.readEntities(entities -> verdictsAt(entities.topic(arrival.entityPath()), arrival))
                .of(new Rule(rule));
    }

    /** Removes one message in whatever state, and leaves all others as they are. */
    public void delete(EntityPath path, long sequenceNumber) {
        broker.changeEntities(entities -> {
            for (MessageHolder holder : entities.holdersAt(path)) {
                StoredMessage stored = holder.messages().get(sequenceNumber);
                if (stored != null) {
                    Lifecycle.purge(holder, stored, "it was deleted in the explorer");
                    return;
                }
            }
            throw notFound(path, sequenceNumber);
        });
    }

    /** Resubmits dead letters as {@code Pocketbus} does, but lets the choice see their sequence numbers. */
    public long resubmit(EntityPath path, Predicate<HeldMessage> chosen, UnaryOperator<ServiceBusMessage> edit) {
        return broker.maintenance().resubmitDeadLetters(path, chosen, edit);
    }

    /** Finds messages by state. That has no index, but the counts tell when there are no more to find. */
    static List<StoredMessage> inState(MessageHolder holder, @Nullable HeldState state, long from, int maxCount) {
        if (state == null || !(holder instanceof MessageStore store)) {
            return state == null || state == HeldState.SCHEDULED
                    ? holder.messages().from(from, maxCount)
                    : List.of();
        }
        int wanted = Math.min(
                maxCount,
                switch (state) {
                    case AVAILABLE -> store.availableCount();
                    case LOCKED -> store.lockedCount();
                    case DEFERRED -> store.deferredCount();
                    case SCHEDULED -> 0;
                });
        List<StoredMessage> found = new ArrayList<>();
        long next = from;
        while (found.size() < wanted && store.messages().ceiling(next) != null) {
            for (StoredMessage stored : store.messages().from(next, MESSAGES_READ_AT_ONCE)) {
                if (found.size() < wanted
                        && HeldState.of(stored.state().shown(), stored.state().isLocked()) == state) {
                    found.add(stored);
                }
                next = stored.sequenceNumber() + 1;
            }
        }
        return found;
    }

    private static Verdicts verdictsAt(Topic topic, BrokerEvent arrival) {
        return new Verdicts(
                topic,
                arrival.message(),
                arrival.sequenceNumber(),
                topic.context().nanosAt(arrival.time()));
    }

    private static EntityView view(Entity entity) {
        int scheduled = entity.scheduledCount();
        EntityView.Counts counts = new EntityView.Counts(0, 0, 0, scheduled, 0, 0);
        SubQueues subQueues = entity.subQueues();
        if (subQueues != null) {
            MessageStore main = subQueues.main();
            counts = new EntityView.Counts(
                    main.availableCount(),
                    main.lockedCount(),
                    main.deferredCount(),
                    scheduled,
                    subQueues.deadLetters().size(),
                    subQueues.transferDeadLetters().size());
        }
        Collection<Rule> rules = entity instanceof Subscription subscription ? subscription.rules() : List.of();
        RuleFilter first =
                rules.isEmpty() ? null : rules.iterator().next().properties().filter();
        return new EntityView(EntityPath.parse(entity.path()), entity.options(), counts, rules.size(), first);
    }

    private static SessionView view(Context context, Session session) {
        SessionHold hold = session.hold();
        byte[] state = session.state();
        return new SessionView(
                session.id(),
                session.messages().size(),
                hold == null ? null : hold.holder(),
                hold == null ? null : context.instantAt(hold.shownUntil()),
                state == null ? null : ByteBuffer.wrap(state).asReadOnlyBuffer());
    }

    private static MessageNotFoundException notFound(EntityPath path, long sequenceNumber) {
        return new MessageNotFoundException("'" + path + "' holds no message with the number " + sequenceNumber
                + ". It may have been settled or moved.");
    }
}
