package io.pocketbus.core.config;

import io.pocketbus.admin.EntityKind;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.TrueRuleFilter;
import io.pocketbus.core.entity.Entities;
import io.pocketbus.core.entity.Entity;
import io.pocketbus.core.entity.Queue;
import io.pocketbus.core.entity.Rule;
import io.pocketbus.core.entity.Subscription;
import io.pocketbus.core.entity.Topic;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The entities of a namespace, without their messages. */
record Topology(@Nullable String namespaceName, List<Definition> queues, List<Definition> topics) {
    static Topology of(Entities entities) {
        return new Topology(
                entities.context().name(),
                definitions(entities.all(Queue.class)),
                definitions(entities.all(Topic.class)));
    }

    /** Returns the queues, and then the topics. */
    List<Definition> destinations() {
        return Stream.concat(queues.stream(), topics.stream()).toList();
    }

    /** Only what JMS clients create for themselves has a {@code $} in its name, and no file can declare that. */
    private static List<Definition> definitions(Stream<? extends Entity> entities) {
        return entities.filter(entity -> !entity.name().contains("$"))
                .map(Topology::definition)
                .toList();
    }

    private static Definition definition(Entity entity) {
        return new Definition(
                entity.name(),
                entity.options(),
                entity instanceof Topic topic ? definitions(topic.subscriptions().stream()) : List.of(),
                entity instanceof Subscription subscription
                        ? subscription.rules().stream()
                                .map(rule -> RuleDefinition.of(rule.properties()))
                                .toList()
                        : List.of());
    }

    /**
     * A queue, topic or subscription.
     *
     * @param subscriptions those of a topic
     * @param rules all that a subscription has: {@code $Default} is there only if it is listed
     */
    record Definition(String name, EntityOptions options, List<Definition> subscriptions, List<RuleDefinition> rules) {
        EntityKind kind() {
            return EntityKind.of(options);
        }
    }

    record RuleDefinition(
            String name, RuleFilter filter, @Nullable SqlRuleAction action) {
        static final RuleDefinition DEFAULT =
                new RuleDefinition(RuleProperties.DEFAULT_RULE_NAME, new TrueRuleFilter(), null);

        static RuleDefinition of(RuleProperties rule) {
            return new RuleDefinition(rule.name(), rule.filter(), rule.action());
        }

        Rule createdAt(Instant time) {
            return Rule.checked(new RuleProperties(name, filter, action, time));
        }
    }
}
