package io.pocketbus.core.config;

import io.pocketbus.ServiceBusException;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.EntitySetting;
import io.pocketbus.admin.ReceivableOptions;
import io.pocketbus.core.config.Topology.Definition;
import io.pocketbus.core.config.Topology.RuleDefinition;
import io.pocketbus.core.entity.Entities;
import io.pocketbus.core.entity.Entity;
import io.pocketbus.core.entity.Subscription;
import io.pocketbus.core.entity.Topic;
import io.pocketbus.core.policy.Names;
import io.pocketbus.core.policy.SettingRules;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Creates a {@link Topology} in a new namespace, and records what the namespace refuses. Unlike an administrator, it may
 * name a forward's destination before that exists.
 *
 * <p>The rules about names and tiers are the namespace's, and it reports one fault a call. To find them all, with
 * their keys, a refused entity is tried again piece by piece under stand-in names. One stand-in stays, so that the
 * children can be judged too; a namespace whose file has problems is discarded.
 */
final class Declarer {
    private final Entities entities;
    private final SettingRules settings;
    private final Problems problems;
    private final Set<String> destinations = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private int standIns;

    Declarer(Entities entities, Problems problems) {
        this.entities = entities;
        this.problems = problems;
        settings =
                new SettingRules(entities.context().tier(), entities.context().dialect(), /* declared= */ true);
    }

    void declare(Topology topology) {
        topology.destinations().forEach(each -> destinations.add(each.name()));
        topology.destinations().forEach(each -> declare(Place.FILE.entity(each), null, each));
    }

    private void declare(Place place, @Nullable Topic parent, Definition wanted) {
        if (wanted.options() instanceof ReceivableOptions) {
            warnIfUndeclared(place, EntitySetting.FORWARD_TO, wanted);
            warnIfUndeclared(place, EntitySetting.FORWARD_DEAD_LETTERED_MESSAGES_TO, wanted);
        }
        Entity created;
        try {
            created = create(parent, wanted.name(), wanted.options());
        } catch (IllegalArgumentException | ServiceBusException refusal) {
            created = findFaults(place, parent, wanted, refusal);
        }
        if (created instanceof Topic topic) {
            wanted.subscriptions().forEach(each -> declare(place.entity(each), topic, each));
        } else if (created instanceof Subscription subscription) {
            wanted.rules().forEach(rule -> addRule(place.entity("rule", rule.name()), subscription, rule));
        }
    }

    private Entity create(@Nullable Topic parent, String name, EntityOptions options) {
        if (parent == null) {
            Names.checkQueueOrTopic(name);
        } else {
            Names.checkSubscription(name);
        }
        return entities.create(parent, name, settings.check(options, null));
    }

    private void addRule(Place place, Subscription subscription, RuleDefinition rule) {
        try {
            subscription.addRule(rule.createdAt(entities.context().scheduler().now()), null);
        } catch (IllegalArgumentException | ServiceBusException refusal) {
            problems.error(place, refusal);
        }
    }

    /** Returns the entity with default settings, or a stand-in for it, or null if there can be no such entity. */
    private @Nullable Entity findFaults(
            Place place, @Nullable Topic parent, Definition wanted, RuntimeException refusal) {
        EntityOptions defaults = wanted.kind().builder().build();
        if (!accepts(place, parent, defaults)) {
            return null;
        }
        boolean eachIsAccepted = true;
        for (Map.Entry<Key, EntityOptions> change :
                EntityFormat.eachChangeAlone(wanted.options()).entrySet()) {
            eachIsAccepted &= accepts(place.key(change.getKey()), parent, change.getValue());
        }
        boolean settingsAreAccepted = eachIsAccepted && accepts(place, parent, wanted.options());
        Entity named = attempt(place.key(Key.NAME), parent, wanted.name(), defaults);
        if (named != null && settingsAreAccepted) {
            problems.error(place, refusal);
        }
        return named != null ? named : attempt(place, parent, nextStandIn(), defaults);
    }

    private boolean accepts(Place place, @Nullable Topic parent, EntityOptions options) {
        Entity standIn = attempt(place, parent, nextStandIn(), options);
        if (standIn != null) {
            standIn.delete();
        }
        return standIn != null;
    }

    private @Nullable Entity attempt(Place place, @Nullable Topic parent, String name, EntityOptions options) {
        try {
            return create(parent, name, options);
        } catch (IllegalArgumentException | ServiceBusException refusal) {
            problems.error(place, refusal);
            return null;
        }
    }

    private String nextStandIn() {
        return "pocketbus-stand-in-" + standIns++;
    }

    private void warnIfUndeclared(Place place, EntitySetting<String> forward, Definition source) {
        String destination = forward.valueIn(source.options());
        if (destination != null && !destinations.contains(destination)) {
            problems.warning(
                    place.key(Key.of(forward)),
                    "The file declares no queue or topic " + Values.quote(destination)
                            + ". Until one is created, it counts as a deleted destination.");
        }
    }
}
