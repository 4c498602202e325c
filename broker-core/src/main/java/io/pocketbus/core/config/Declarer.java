package io.pocketbus.core.config;

import io.pocketbus.ServiceBusException;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.EntitySetting;
import io.pocketbus.admin.QueueProperties;
import io.pocketbus.admin.ReceivableOptions;
import io.pocketbus.spi.Administration;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Creates a {@link Topology} in a new namespace, and records what the namespace refuses.
 *
 * <p>The rules about names and tiers are the namespace's, and it reports one fault a call. To find them all, with
 * their keys, a refused entity is tried again piece by piece under stand-in names. One stand-in stays, so that the
 * children can be judged too; a namespace whose file has problems is discarded.
 */
final class Declarer {
    private record Calls<O>(BiConsumer<String, O> create, Consumer<String> delete) {}

    private final Administration namespace;
    private final Problems problems;
    private final Set<String> destinations = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private int standIns;

    Declarer(Administration namespace, Problems problems) {
        this.namespace = namespace;
        this.problems = problems;
    }

    void declare(Topology topology) {
        topology.queues().forEach(queue -> destinations.add(queue.name()));
        topology.topics().forEach(topic -> destinations.add(topic.name()));
        for (QueueProperties queue : topology.queues()) {
            create(
                    Place.FILE,
                    EntityFormat.QUEUE,
                    queue.name(),
                    queue.options(),
                    new Calls<>(namespace::createQueue, namespace::deleteQueue));
        }
        for (Topology.Topic topic : topology.topics()) {
            String created = create(
                    Place.FILE,
                    EntityFormat.TOPIC,
                    topic.name(),
                    topic.options(),
                    new Calls<>(namespace::createTopic, namespace::deleteTopic));
            if (created != null) {
                Place place = Place.FILE.entity(EntityFormat.TOPIC.kind(), topic.name());
                topic.subscriptions().forEach(subscription -> subscribe(place, created, subscription));
            }
        }
    }

    private void subscribe(Place parent, String topic, Topology.Subscription subscription) {
        Topology.Rule first = Topology.Rule.DEFAULT;
        String created = create(
                parent,
                EntityFormat.SUBSCRIPTION,
                subscription.name(),
                subscription.options(),
                new Calls<>(
                        (name, options) ->
                                namespace.createSubscription(topic, name, options, first.name(), first.filter(), null),
                        name -> namespace.deleteSubscription(topic, name)));
        if (created == null) {
            return;
        }
        namespace.deleteRule(topic, created, first.name());
        Place place = parent.entity(EntityFormat.SUBSCRIPTION.kind(), subscription.name());
        for (Topology.Rule rule : subscription.rules()) {
            attempt(
                    place.entity("rule", rule.name()),
                    () -> namespace.createRule(topic, created, rule.name(), rule.filter(), rule.action()));
        }
    }

    /** Returns the name under which the entity or a stand-in now exists, or null if there can be no such entity. */
    private <O extends EntityOptions> @Nullable String create(
            Place parent, EntityFormat<O> format, String name, O options, Calls<O> calls) {
        Place place = parent.entity(format.kind(), name);
        if (options instanceof ReceivableOptions source) {
            warnIfUndeclared(place.key(Key.of(EntitySetting.FORWARD_TO)), source.forwardTo());
            warnIfUndeclared(
                    place.key(Key.of(EntitySetting.FORWARD_DEAD_LETTERED_MESSAGES_TO)),
                    source.forwardDeadLetteredMessagesTo());
        }
        try {
            calls.create().accept(name, options);
            return name;
        } catch (IllegalArgumentException | ServiceBusException refusal) {
            return findFaults(place, format, name, options, calls, refusal);
        }
    }

    private <O extends EntityOptions> @Nullable String findFaults(
            Place place, EntityFormat<O> format, String name, O options, Calls<O> calls, RuntimeException refusal) {
        if (!accepts(place, format.defaults(), calls)) {
            return null;
        }
        boolean eachIsAccepted = true;
        for (Map.Entry<Key, O> change : format.eachChangeAlone(options).entrySet()) {
            eachIsAccepted &= accepts(place.key(change.getKey()), change.getValue(), calls);
        }
        boolean settingsAreAccepted = eachIsAccepted && accepts(place, options, calls);
        if (attempt(place.key(Key.NAME), () -> calls.create().accept(name, format.defaults()))) {
            if (settingsAreAccepted) {
                problems.error(place, refusal);
            }
            return name;
        }
        String standIn = nextStandIn();
        return attempt(place, () -> calls.create().accept(standIn, format.defaults())) ? standIn : null;
    }

    private <O> boolean accepts(Place place, O options, Calls<O> calls) {
        String standIn = nextStandIn();
        return attempt(place, () -> {
            calls.create().accept(standIn, options);
            calls.delete().accept(standIn);
        });
    }

    private boolean attempt(Place place, Runnable call) {
        try {
            call.run();
            return true;
        } catch (IllegalArgumentException | ServiceBusException refusal) {
            problems.error(place, refusal);
            return false;
        }
    }

    private String nextStandIn() {
        return "pocketbus-stand-in-" + standIns++;
    }

    private void warnIfUndeclared(Place place, @Nullable String destination) {
        if (destination != null && !destinations.contains(destination)) {
            problems.warning(
                    place,
                    "The file declares no queue or topic " + Values.quote(destination)
                            + ". Until one is created, it counts as a deleted destination.");
        }
    }
}
