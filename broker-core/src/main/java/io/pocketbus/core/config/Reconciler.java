package io.pocketbus.core.config;

import io.pocketbus.admin.EntityKind;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.EntitySetting;
import io.pocketbus.core.config.Topology.Definition;
import io.pocketbus.core.config.Topology.RuleDefinition;
import io.pocketbus.core.entity.Destination;
import io.pocketbus.core.entity.Entities;
import io.pocketbus.core.entity.Entity;
import io.pocketbus.core.entity.Rule;
import io.pocketbus.core.entity.Subscription;
import io.pocketbus.core.entity.Topic;
import io.pocketbus.core.policy.Names;
import io.pocketbus.core.policy.SettingRules;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Applies a file to a namespace that storage has brought back. The file decides the settings and rules of the entities
 * that it names, and leaves the others alone. What would lose something is found before any change is made.
 */
final class Reconciler {
    private final Entities entities;
    private final Problems problems;

    Reconciler(Entities entities, Problems problems) {
        this.entities = entities;
        this.problems = problems;
    }

    void apply(Topology wanted) {
        wanted.destinations().forEach(each -> check(Place.FILE.entity(each), entities.find(each.name()), each));
        problems.report();
        wanted.destinations().forEach(each -> apply(null, entities.find(each.name()), each));
    }

    /** Records a problem if no update can make the change, and replacing the entity would lose something. */
    private void check(Place place, @Nullable Entity stored, Definition wanted) {
        if (stored == null) {
            return;
        }
        String difference = fixedDifference(stored.options(), wanted);
        if (difference == null && stored instanceof Topic topic) {
            wanted.subscriptions()
                    .forEach(each -> check(place.entity(each), topic.findSubscription(each.name()), each));
        } else if (difference != null && (holdsAnything(stored) || wouldLoseASubscription(stored, wanted))) {
            problems.error(
                    place,
                    "In storage it " + difference + ". Only a new entity can differ in that, and replacing"
                            + " it would lose messages, session state or a subscription that the file does not list. Start"
                            + " without this change and empty it, or give the new entity another name.");
        }
    }

    private void apply(@Nullable Topic parent, @Nullable Entity stored, Definition wanted) {
        EntityOptions options = withStoredKeys(wanted.options(), stored);
        if (stored != null && fixedDifference(stored.options(), wanted) != null) {
            stored.delete();
        }
        Entity entity = stored == null || stored.isDeleted() ? entities.create(parent, wanted.name(), options) : stored;
        if (!options.equals(entity.options())) {
            entity.update(options);
        }
        if (entity instanceof Topic topic) {
            wanted.subscriptions().forEach(each -> apply(topic, topic.findSubscription(each.name()), each));
        } else if (entity instanceof Subscription subscription) {
            setRules(subscription, wanted.rules());
        }
    }

    /** Old rules go first, since the topic may have as many as it can. */
    private void setRules(Subscription subscription, List<RuleDefinition> wanted) {
        Set<Rule> unlisted = new LinkedHashSet<>(subscription.rules());
        wanted.forEach(rule -> unlisted.remove(subscription.findRule(rule.name())));
        unlisted.forEach(subscription::removeRule);
        for (RuleDefinition rule : wanted) {
            Rule stored = subscription.findRule(rule.name());
            if (stored == null) {
                subscription.addRule(
                        rule.createdAt(entities.context().scheduler().now()), null);
                continue;
            }
            RuleDefinition changed = new RuleDefinition(stored.properties().name(), rule.filter(), rule.action());
            if (!changed.equals(RuleDefinition.of(stored.properties()))) {
                subscription.addRule(changed.createdAt(stored.properties().createdAt()), stored);
            }
        }
    }

    /** The file cannot hold authorization rules, so it says nothing about them. */
    private static EntityOptions withStoredKeys(EntityOptions wanted, @Nullable Entity stored) {
        EntityOptions.Builder<?> builder = wanted.toBuilder();
        if (stored instanceof Destination) {
            EntitySetting.AUTHORIZATION_RULES.copy(stored.options(), builder);
        }
        return builder.build();
    }

    /** Says in what the stored entity differs that no update can change, if it does. */
    private static @Nullable String fixedDifference(EntityOptions stored, Definition wanted) {
        EntityKind kind = EntityKind.of(stored);
        if (kind != wanted.kind()) {
            return "is a " + EntityFormat.nameOf(kind);
        }
        EntitySetting<?> setting = SettingRules.fixedDifference(stored, wanted.options());
        return setting == null ? null : "has " + setting.azureName() + " " + setting.textIn(stored);
    }

    private static boolean holdsAnything(Entity entity) {
        return entity.holders().stream().anyMatch(holder -> !holder.messages().isEmpty())
                || !entity.sessionStates().isEmpty();
    }

    private static boolean wouldLoseASubscription(Entity stored, Definition wanted) {
        Set<String> listed = new TreeSet<>(Names.ORDER);
        wanted.subscriptions().forEach(each -> listed.add(each.name()));
        return stored instanceof Topic topic
                && topic.subscriptions().stream()
                        .anyMatch(each -> holdsAnything(each) || !listed.contains(each.name()));
    }
}
