package io.pocketbus.core.inspect;

import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.ReceivableOptions;
import io.pocketbus.core.entity.Destination;
import io.pocketbus.core.entity.Entity;
import io.pocketbus.core.entity.Queue;
import io.pocketbus.core.entity.Subscription;
import io.pocketbus.core.entity.Topic;
import io.pocketbus.core.inspect.Stop.Outcome;
import io.pocketbus.core.policy.DeadLetterReason;
import io.pocketbus.core.policy.Statuses;
import io.pocketbus.core.routing.Admission;
import io.pocketbus.core.routing.Router;
import io.pocketbus.core.rules.Copy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Follows the way that a message would take, asking the same checks and rules as a send, and stores nothing. */
final class DryRun {
    /** Topics that forward to one another multiply the ways, so the run ends here. */
    private static final int MOST_STOPS = 5000;

    private final Router router;
    private final List<Stop> stops = new ArrayList<>();
    /** The ids that entities with duplicate detection would have seen in this run. */
    private final Set<List<String>> seen = new HashSet<>();

    private DryRun(Router router) {
        this.router = router;
    }

    /** Returns the entities on the way, each before those that it leads to, or throws what a sender would get. */
    static List<Stop> of(Router router, Destination to, ServiceBusMessage message) {
        Admission.checkTransfer(to, message);
        Admission.checkContent(to, List.of(message));
        if (lacksSessionId(to.requiresSession(), message)
                && to.context().dialect().refusesMissingSessionId()) {
            throw ServiceBusException.notAllowed(
                    "'" + to.name() + "' requires sessions, and would refuse a message without a session id.");
        }
        DryRun run = new DryRun(router);
        run.arrive(to, message, new Way(0, 0));
        return run.stops;
    }

    private static boolean lacksSessionId(boolean requiresSession, ServiceBusMessage message) {
        return requiresSession && message.sessionId() == null;
    }

    private void arrive(Destination at, ServiceBusMessage message, Way way) {
        if (at.hasSeen(message) || (at.detectsDuplicates() && !seen.add(List.of(at.path(), message.messageId())))) {
            add(at, way, Outcome.DUPLICATE_DROPPED, "It has seen this id within its window.", List.of());
            return;
        }
        boolean scheduled = way.depth == 0 && at.scheduled().isForLater(message);
        if (scheduled) {
            add(
                    at,
                    way,
                    Outcome.SCHEDULED,
                    "It would wait for its time. With things as they are now, it would then go:",
                    List.of());
        }
        Way onward = scheduled ? way.deeper() : way;
        if (at instanceof Queue queue) {
            store(queue, queue.options(), message, onward, List.of());
        } else {
            publish((Topic) at, message, onward);
        }
    }

    private void publish(Topic topic, ServiceBusMessage message, Way way) {
        Verdicts verdicts = new Verdicts(topic, message, 1, topic.context().now());
        Map<Subscription, List<Copy<Subscription>>> copies = topic.rules().copiesOf(verdicts.publication()).stream()
                .collect(Collectors.groupingBy(Copy::subscription));
        add(topic, way, copies.isEmpty() ? Outcome.UNROUTED : Outcome.PUBLISHED, null, List.of());
        for (Subscription subscription : topic.subscriptions()) {
            if (stops.size() >= MOST_STOPS) {
                return;
            }
            List<Verdict> rules = verdicts.of(subscription);
            if (!copies.containsKey(subscription)) {
                add(
                        subscription,
                        way.deeper(),
                        Outcome.FILTERED_OUT,
                        rules.isEmpty() ? "It has no rules." : null,
                        rules);
            }
            for (Copy<Subscription> copy : copies.getOrDefault(subscription, List.of())) {
                if (copy.failed()) {
                    boolean kept = subscription.keepsFailedCopies();
                    add(subscription, way.deeper(), kept ? Outcome.DEAD_LETTERED : Outcome.RULE_FAILED, null, rules);
                } else {
                    store(subscription, subscription.options(), copy.message(), way.deeper(), rules);
                }
                // Rules with actions give a copy each, and the verdicts are the same for all of them.
                rules = List.of();
            }
        }
    }

    private void store(Entity at, ReceivableOptions options, ServiceBusMessage message, Way way, List<Verdict> rules) {
        String target = Statuses.is(EntityStatus.RECEIVE_DISABLED, options.status()) ? null : options.forwardTo();
        DeadLetterReason obstacle = lacksSessionId(options.requiresSession(), message)
                ? at.context().dialect().reasons().missingSessionId()
                : target == null ? null : router.forwarder().obstacle(target, message, way.hops);
        if (obstacle != null) {
            add(at, way, Outcome.DEAD_LETTERED, obstacle.description(), rules);
        } else if (target == null) {
            add(at, way, Outcome.STORED, null, rules);
        } else {
            add(at, way, Outcome.FORWARDED, null, rules);
            arrive(router.entities().destination(target), message, new Way(way.depth + 1, way.hops + 1));
        }
    }

    private void add(Entity at, Way way, Outcome outcome, @Nullable String note, List<Verdict> rules) {
        stops.add(new Stop(at.path(), way.depth, outcome, note, rules));
    }

    /** How many entities and how many forwards lie behind the message. */
    private record Way(int depth, int hops) {
        Way deeper() {
            return new Way(depth + 1, hops);
        }
    }
}
