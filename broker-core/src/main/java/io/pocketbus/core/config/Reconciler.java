package io.pocketbus.core.config;

import io.pocketbus.admin.EntityKind;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.EntitySetting;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.QueueProperties;
import io.pocketbus.admin.ReceivableOptions;
import io.pocketbus.admin.SendableOptions;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.spi.Administration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Applies a file to a namespace that storage has brought back. The file decides the settings and rules of the entities
 * that it names, and leaves the others alone. Every change is planned before any is made, so a refusal changes nothing.
 */
final class Reconciler {
    private final Administration namespace;
    private final Predicate<String> hasSessionState;
    private final Problems problems;
    private final Map<String, SendableOptions> present = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Runnable> changes = new ArrayList<>();

    /** These come last, since a forward moves its backlog at once, and so needs its destination complete. */
    private final List<Runnable> forwards = new ArrayList<>();

    Reconciler(Administration namespace, Predicate<String> hasSessionState, Problems problems) {
        this.namespace = namespace;
        this.hasSessionState = hasSessionState;
        this.problems = problems;
        namespace.listQueues().forEach(queue -> present.put(queue.name(), queue.options()));
        namespace.listTopics().forEach(topic -> present.put(topic.name(), topic.options()));
    }

    void apply(Topology wanted) {
        wanted.queues().forEach(this::planQueue);
        wanted.topics().forEach(this::planTopic);
        problems.report();
        changes.forEach(Runnable::run);
        forwards.forEach(Runnable::run);
    }

    private void planQueue(QueueProperties queue) {
        String name = queue.name();
        QueueOptions wanted = withStoredKeys(name, queue.options().toBuilder()).build();
        if (!keeps(
                Place.FILE.entity("queue", name),
                name,
                wanted,
                List.of(),
                options -> namespace.updateQueue(name, (QueueOptions) options))) {
            changes.add(() -> namespace.createQueue(name, wanted));
        }
    }

    private void planTopic(Topology.Topic topic) {
        String name = topic.name();
        Place place = Place.FILE.entity("topic", name);
        Map<String, SubscriptionOptions> subscriptions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        TopicOptions wanted = withStoredKeys(name, topic.options().toBuilder()).build();
        if (keeps(
                place,
                name,
                wanted,
                topic.subscriptions(),
                options -> namespace.updateTopic(name, (TopicOptions) options))) {
            namespace.listSubscriptions(name).forEach(each -> subscriptions.put(each.name(), each.options()));
        } else {
            changes.add(() -> namespace.createTopic(name, wanted));
        }
        for (Topology.Subscription each : topic.subscriptions()) {
            planSubscription(place.entity("subscription", each.name()), name, each, subscriptions.get(each.name()));
        }
    }

    /** Plans the update or the deletion of the queue or topic of that name, and tells whether one stays. */
    private boolean keeps(
            Place place,
            String name,
            SendableOptions wanted,
            List<Topology.Subscription> listed,
            Consumer<EntityOptions> update) {
        SendableOptions stored = present.get(name);
        if (stored == null) {
            return false;
        }
        if (needsReplacing(
                place,
                stored,
                wanted,
                () -> stored instanceof QueueOptions ? isQueueEmpty(name) : isTopicEmpty(name, listed))) {
            changes.add(
                    stored instanceof QueueOptions
                            ? () -> namespace.deleteQueue(name)
                            : () -> namespace.deleteTopic(name));
            return false;
        }
        planUpdate(stored, wanted, update);
        return true;
    }

    /** The file cannot hold authorization rules, so it says nothing about them. */
    private <B extends EntityOptions.Builder<?>> B withStoredKeys(String name, B wanted) {
        SendableOptions stored = present.get(name);
        if (stored != null) {
            EntitySetting.AUTHORIZATION_RULES.copy(stored, wanted);
        }
        return wanted;
    }

    private void planUpdate(EntityOptions stored, EntityOptions wanted, Consumer<EntityOptions> update) {
        if (wanted.equals(stored)) {
            return;
        }
        EntityOptions.Builder<?> builder = wanted.toBuilder();
        if (builder instanceof ReceivableOptions.Builder<?> source) {
            source.forwardTo(null);
            source.forwardDeadLetteredMessagesTo(null);
        }
        EntityOptions withoutForwards = builder.build();
        changes.add(() -> update.accept(withoutForwards));
        if (!withoutForwards.equals(wanted)) {
            forwards.add(() -> update.accept(wanted));
        }
    }

    private void planSubscription(
            Place place, String topic, Topology.Subscription wanted, @Nullable SubscriptionOptions stored) {
        String name = wanted.name();
        boolean replaced = stored != null
                && needsReplacing(place, stored, wanted.options(), () -> isSubscriptionEmpty(topic, name));
        if (replaced) {
            changes.add(() -> namespace.deleteSubscription(topic, name));
        }
        if (stored == null || replaced) {
            Topology.Rule first = wanted.rules().get(0);
            changes.add(() -> namespace.createSubscription(
                    topic, name, wanted.options(), first.name(), first.filter(), first.action()));
        } else {
            planUpdate(
                    stored,
                    wanted.options(),
                    options -> namespace.updateSubscription(topic, name, (SubscriptionOptions) options));
        }
        changes.add(() -> setRules(topic, name, wanted.rules()));
    }

    /** New rules come before old ones go, so that a message that is being forwarded always meets one of them. */
    private void setRules(String topic, String subscription, List<Topology.Rule> wanted) {
        Map<String, Topology.Rule> stored = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Topology.rules(namespace, topic, subscription).forEach(rule -> stored.put(rule.name(), rule));
        for (Topology.Rule rule : wanted) {
            Topology.Rule before = stored.remove(rule.name());
            if (before == null) {
                namespace.createRule(topic, subscription, rule.name(), rule.filter(), rule.action());
            } else if (!before.filter().equals(rule.filter()) || !Objects.equals(before.action(), rule.action())) {
                namespace.updateRule(topic, subscription, rule.name(), rule.filter(), rule.action());
            }
        }
        stored.keySet().forEach(name -> namespace.deleteRule(topic, subscription, name));
    }

    /** Tells whether no update can make the change, and records a problem if replacing the entity would lose something. */
    private boolean needsReplacing(Place place, EntityOptions stored, EntityOptions wanted, BooleanSupplier isEmpty) {
        String difference = fixedDifference(stored, wanted);
        if (difference != null && !isEmpty.getAsBoolean()) {
            problems.error(
                    place,
                    "In storage it " + difference + ". Only a new entity can differ in that, and replacing"
                            + " it would lose messages, session state or a subscription that the file does not list. Start"
                            + " without this change and empty it, or give the new entity another name.");
        }
        return difference != null;
    }

    private static @Nullable String fixedDifference(EntityOptions stored, EntityOptions wanted) {
        EntityKind kind = EntityKind.of(stored);
        if (kind != EntityKind.of(wanted)) {
            return "is a " + kind.name().toLowerCase(Locale.ROOT);
        }
        for (EntitySetting<?> setting : kind.settings()) {
            if (setting.isFixed() && !Objects.equals(setting.valueIn(stored), setting.valueIn(wanted))) {
                return "has " + setting.azureName() + " " + setting.textIn(stored);
            }
        }
        return null;
    }

    private boolean isQueueEmpty(String name) {
        return namespace.getQueueRuntimeProperties(name).totalMessageCount() == 0 && !hasSessionState.test(name);
    }

    private boolean isTopicEmpty(String name, List<Topology.Subscription> listed) {
        return namespace.getTopicRuntimeProperties(name).scheduledMessageCount() == 0
                && namespace.listSubscriptions(name).stream()
                        .allMatch(each -> isSubscriptionEmpty(name, each.name())
                                && listed.stream()
                                        .anyMatch(other -> other.name().equalsIgnoreCase(each.name())));
    }

    private boolean isSubscriptionEmpty(String topic, String name) {
        return namespace.getSubscriptionRuntimeProperties(topic, name).totalMessageCount() == 0
                && !hasSessionState.test(topic + "/Subscriptions/" + name);
    }
}
