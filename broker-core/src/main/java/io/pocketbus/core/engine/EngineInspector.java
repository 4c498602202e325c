package io.pocketbus.core.engine;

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
import io.pocketbus.core.entity.Destination;
import io.pocketbus.core.entity.Entities;
import io.pocketbus.core.entity.Entity;
import io.pocketbus.core.entity.Rule;
import io.pocketbus.core.entity.Subscription;
import io.pocketbus.core.entity.Topic;
import io.pocketbus.core.inspect.Deadline;
import io.pocketbus.core.inspect.EntityView;
import io.pocketbus.core.inspect.HeldState;
import io.pocketbus.core.inspect.Inspector;
import io.pocketbus.core.inspect.SessionView;
import io.pocketbus.core.inspect.Stop;
import io.pocketbus.core.inspect.Verdict;
import io.pocketbus.core.routing.DryRun;
import io.pocketbus.core.routing.Verdicts;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.spi.EntityPath;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The engine's {@link Inspector}. Each call is one operation. */
final class EngineInspector implements Inspector {
    private static final int MESSAGES_READ_AT_ONCE = 1024;

    private final Namespace namespace;
    private final Operations operations;
    private final Context context;
    private final Entities entities;

    EngineInspector(Namespace namespace) {
        this.namespace = namespace;
        operations = namespace.operations();
        context = namespace.context();
        entities = namespace.entities();
    }

    @Override
    public Instant now() {
        return context.scheduler().now();
    }

    @Override
    public TracePosition tracePosition() {
        return operations.call(() -> new TracePosition(
                context.events().lastNumber(), context.events().lastNumberBeforeReset()));
    }

    @Override
    public List<EntityView> entities() {
        return operations.call(() ->
                entities.withSubscriptions().stream().map(EngineInspector::view).toList());
    }

    @Override
    public EntityView entity(EntityPath path) {
        if (path.subQueue() != null) {
            throw new IllegalArgumentException(
                    "'" + path + "' is part of an entity. Give the path '" + path.withSubQueue(null) + "'.");
        }
        return operations.call(() -> view(entities.entity(path)));
    }

    @Override
    public List<HeldMessage> messages(EntityPath path, @Nullable HeldState state, long from, int maxCount) {
        return operations.call(() -> entities.holdersAt(path).stream()
                .flatMap(holder ->
                        inState(holder, state, from, maxCount).stream().map(stored -> Inspection.view(holder, stored)))
                .sorted(Comparator.comparingLong(HeldMessage::sequenceNumber))
                .limit(maxCount)
                .toList());
    }

    @Override
    public HeldMessage message(EntityPath path, long sequenceNumber) {
        return messages(path, null, sequenceNumber, 1).stream()
                .filter(held -> held.sequenceNumber() == sequenceNumber)
                .findFirst()
                .orElseThrow(() -> notFound(path, sequenceNumber));
    }

    @Override
    public List<SessionView> sessions(EntityPath path, String from, int maxCount) {
        return operations.call(() -> {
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
            return first.values().stream().map(this::view).toList();
        });
    }

    @Override
    public List<Deadline> deadlines(int maxCount) {
        return operations.call(() -> Deadlines.of(context, entities.withSubscriptions(), maxCount));
    }

    @Override
    public List<Stop> dryRun(EntityPath destination, ServiceBusMessage message) {
        return operations.call(() -> DryRun.of(namespace.router(), entities.destination(destination), message));
    }

    @Override
    public Map<String, List<Verdict>> verdicts(BrokerEvent arrival) {
        Map<String, List<Verdict>> bySubscription = new LinkedHashMap<>();
        operations.run(() -> {
            if (entities.find(arrival.entityPath()) instanceof Topic topic) {
                Verdicts verdicts = verdictsAt(topic, arrival);
                topic.subscriptions().forEach(each -> bySubscription.put(each.path(), verdicts.of(each)));
            }
        });
        return bySubscription;
    }

    @Override
    public Verdict verdict(RuleProperties rule, BrokerEvent arrival) {
        return operations
                .call(() -> verdictsAt(entities.topic(arrival.entityPath()), arrival))
                .of(new Rule(rule));
    }

    @Override
    public void delete(EntityPath path, long sequenceNumber) {
        operations.runDurably(() -> {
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

    @Override
    public long resubmit(EntityPath path, Predicate<HeldMessage> chosen, UnaryOperator<ServiceBusMessage> edit) {
        return new Maintenance(namespace).resubmitDeadLetters(path, chosen, edit);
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

    private Verdicts verdictsAt(Topic topic, BrokerEvent arrival) {
        return new Verdicts(topic, arrival.message(), arrival.sequenceNumber(), context.nanosAt(arrival.time()));
    }

    private static EntityView view(Entity entity) {
        int scheduled = entity instanceof Destination destination
                ? destination.scheduled().size()
                : 0;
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

    private SessionView view(Session session) {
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
