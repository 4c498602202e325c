package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusException;
import io.pocketbus.admin.EntityKind;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TrueRuleFilter;
import io.pocketbus.core.entity.Destination;
import io.pocketbus.core.entity.Entities;
import io.pocketbus.core.entity.Rule;
import io.pocketbus.core.entity.Subscription;
import io.pocketbus.core.entity.Topic;
import io.pocketbus.core.policy.JmsEntityNames;
import io.pocketbus.core.policy.Names;
import io.pocketbus.core.policy.SettingRules;
import io.pocketbus.core.rules.CompiledRule;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.spi.EntityPath;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The entities that JMS 2.0 clients create by using them, and who has a claim on which. Each method is one operation.
 * Before it creates or deletes anything, it gives the path to {@code requireManage}, which throws to refuse that.
 */
public final class JmsEntities {
    private final Context context;
    private final Operations operations;
    private final Entities entities;

    /** The connection that made each temporary queue and topic. */
    private final Map<String, Object> owners = new HashMap<>();

    private final Map<Subscription, Subscribers> subscribers = new HashMap<>();
    private final Map<String, Object> clientIds = new HashMap<>();

    JmsEntities(Namespace namespace) {
        context = namespace.context();
        operations = namespace.operations();
        entities = namespace.entities();
    }

    /** Gives the client id to the connection, and tells whether it may have it (JMS-3). */
    public boolean claimClientId(String clientId, Object connection) {
        return !context.dialect().jmsClientIdsAreUnique()
                || operations.call(() -> clientIds.putIfAbsent(clientId, connection) == null);
    }

    public void releaseClientId(String clientId, Object connection) {
        operations.runIfOpen(() -> clientIds.remove(clientId, connection));
    }

    /** Creates a queue or topic with default settings, unless one has the name (JMS-9). */
    public void createIfAbsent(String name, boolean topic, Duration autoDeleteOnIdle, Consumer<String> requireManage) {
        boolean created = operations.call(() -> {
            if (entities.find(name) != null) {
                return false;
            }
            requireManage.accept(name);
            Names.checkQueueOrTopic(name);
            create(name, topic, autoDeleteOnIdle);
            return true;
        });
        if (created) {
            context.journal().awaitDurable();
        }
    }

    /** Creates a temporary queue or topic, and returns its name (JMS-13). */
    public String createTemporary(boolean topic, Object owner, Consumer<String> requireManage) {
        String name = JmsEntityNames.newTemporary();
        requireManage.accept(name);
        operations.run(() -> {
            create(name, topic, QueueOptions.UNLIMITED);
            owners.put(name, owner);
        });
        return name;
    }

    public void deleteTemporary(String name) {
        operations.runIfOpen(() -> {
            owners.remove(name);
            Destination temporary = entities.find(name);
            if (temporary != null) {
                temporary.delete();
            }
        });
    }

    /** Anyone may send to a temporary queue or topic, but only the connection that made it may consume from it. */
    public void requireOwnIfTemporary(String name, Object connection) {
        operations.run(() -> {
            Object owner = owners.get(entities.destination(name).name());
            if (owner != null && !owner.equals(connection)) {
                throw ServiceBusException.notAllowed("'" + name + "' is a temporary destination of another"
                        + " connection. Consume from it on the connection that created it.");
            }
        });
    }

    /** A JMS consumer has no way to accept a session (JMS-17). */
    public void requireNoSessions(EntityPath path) {
        if (operations.call(() -> entities.store(path).sessions() != null)) {
            throw ServiceBusException.notAllowed("It is not possible for an entity that requires sessions to create a"
                    + " non-sessionful message receiver. '" + path + "' requires sessions, which a JMS consumer cannot"
                    + " accept. Receive with a Service Bus SDK, or create the entity without sessions.");
        }
    }

    /**
     * Adds a consumer to a subscription, which is created if need be (JMS-10). One that has no consumer, and is on
     * another topic or has another selector, is replaced (JMS-11).
     */
    public Claim subscribe(Wanted wanted, Consumer<String> requireManage) {
        Rule rule = ruleFor(wanted.selector());
        EntityPath path = new EntityPath(wanted.topic(), wanted.name(), null);
        Subscription joined = operations.call(() -> {
            Topic topic = entities.topic(wanted.topic());
            Subscription subscription = find(wanted.name());
            boolean fits = subscription != null
                    && subscription.root().equals(topic)
                    && selectorOf(subscription).equals(wanted.selector());
            Subscribers present = subscribers.get(subscription);
            if (subscription != null && present != null && !(fits && present.shared && wanted.shared())) {
                throw inUse(
                        subscription,
                        present.shared && wanted.shared()
                                ? "Give every consumer of a shared subscription the same topic and selector."
                                : "An unshared subscription has one at a time. Close it, use another name, or make both shared.");
            }
            if (subscription == null || !fits) {
                requireManage.accept(path.toString());
                subscription = replace(subscription, topic, wanted, rule, requireManage);
            }
            subscribers.computeIfAbsent(subscription, unused -> new Subscribers(wanted.shared())).count++;
            return subscription;
        });
        if (!JmsEntityNames.isNonDurableSubscription(wanted.name())) {
            context.journal().awaitDurable();
        }
        return new Claim(path, () -> operations.runIfOpen(() -> leave(joined)));
    }

    /** Returns the topic of a durable subscription that could be deleted now, or throws the reason why it could not. */
    public String topicToUnsubscribeFrom(String name, Consumer<String> requireManage) {
        return operations.call(() -> unused(name, requireManage).root().name());
    }

    /** Deletes a durable subscription that has no consumer (JMS-12). */
    public void unsubscribe(String name, Consumer<String> requireManage) {
        operations.runDurably(() -> unused(name, requireManage).delete());
    }

    private void create(String name, boolean topic, Duration idle) {
        entities.create(null, name, settings(topic ? EntityKind.TOPIC : EntityKind.QUEUE, idle));
    }

    private Subscription replace(
            @Nullable Subscription old, Topic topic, Wanted wanted, Rule rule, Consumer<String> requireManage) {
        SubscriptionOptions options =
                (SubscriptionOptions) settings(EntityKind.SUBSCRIPTION, wanted.autoDeleteOnIdle());
        if (old != null) {
            requireManage.accept(old.path());
            old.delete();
        }
        return topic.subscribe(wanted.name(), options, rule);
    }

    private void leave(Subscription subscription) {
        Subscribers present = subscribers.get(subscription);
        if (present != null && --present.count == 0) {
            subscribers.remove(subscription);
            if (JmsEntityNames.isNonDurableSubscription(subscription.name()) && !subscription.isDeleted()) {
                subscription.delete();
            }
        }
    }

    private Subscription unused(String name, Consumer<String> requireManage) {
        Subscription subscription = find(name);
        requireManage.accept(subscription == null ? "" : subscription.path());
        if (subscription == null) {
            throw Names.notFound(
                    name,
                    "No topic has that durable subscription. Unsubscribe with the name, and the"
                            + " client id, under which it was created.");
        }
        if (subscribers.containsKey(subscription)) {
            throw inUse(subscription, "Close its consumers before you unsubscribe.");
        }
        return subscription;
    }

    /** A JMS subscription is known by its name and client id alone, whichever its topic. */
    private @Nullable Subscription find(String name) {
        for (Destination destination : entities.all()) {
            Subscription found = destination instanceof Topic topic ? topic.findSubscription(name) : null;
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    private Rule ruleFor(String selector) {
        RuleFilter filter = selector.isEmpty() ? new TrueRuleFilter() : new SqlRuleFilter(selector);
        String name = selector.isEmpty() ? RuleProperties.DEFAULT_RULE_NAME : CompiledRule.SELECTOR_NAME;
        return new Rule(
                new RuleProperties(name, filter, null, context.scheduler().now()));
    }

    private EntityOptions settings(EntityKind kind, Duration idle) {
        SettingRules rules = new SettingRules(context.tier(), context.dialect(), /* declared= */ false);
        return rules.check(kind.builder().autoDeleteOnIdle(idle).build(), null);
    }

    private static String selectorOf(Subscription subscription) {
        Rule rule = subscription.findRule(CompiledRule.SELECTOR_NAME);
        return rule != null && rule.properties().filter() instanceof SqlRuleFilter sql ? sql.sqlExpression() : "";
    }

    private static ServiceBusException inUse(Subscription subscription, String remedy) {
        return ServiceBusException.notAllowed(
                "The subscription '" + subscription.path() + "' has a consumer. " + remedy);
    }

    /**
     * A subscription as a consumer asks for it.
     *
     * @param name from {@link JmsEntityNames#subscription}
     * @param selector empty if it has none
     */
    public record Wanted(String topic, String name, boolean shared, String selector, Duration autoDeleteOnIdle) {}

    /**
     * One consumer's place on a subscription.
     *
     * @param release is to be run once, when the consumer leaves
     */
    public record Claim(EntityPath path, Runnable release) {}

    private static final class Subscribers {
        private final boolean shared;
        private int count;

        Subscribers(boolean shared) {
            this.shared = shared;
        }
    }
}
