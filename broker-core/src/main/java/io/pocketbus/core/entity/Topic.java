package io.pocketbus.core.entity;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.admin.TopicProperties;
import io.pocketbus.admin.TopicRuntimeProperties;
import io.pocketbus.core.delivery.SharedContent;
import io.pocketbus.core.delivery.StoredMessage;
import io.pocketbus.core.delivery.SubQueues;
import io.pocketbus.core.memory.Weights;
import io.pocketbus.core.policy.Names;
import io.pocketbus.core.policy.TierLimits;
import io.pocketbus.core.rules.RuleIndex;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A destination that keeps nothing but scheduled messages, and has the rest copied to its subscriptions (SND-4). */
public final class Topic extends Destination {
    private final TreeMap<String, Subscription> subscriptions = new TreeMap<>(Names.ORDER);
    private final RuleIndex<Subscription> rules = new RuleIndex<>();
    private final RuleTotals totals = new RuleTotals();
    private TopicOptions options;
    private @Nullable Roster roster;

    /** Weak, or it would keep a body in memory after the last copy has gone. */
    private WeakReference<SharedContent> copiedWithoutHeadroom = new WeakReference<>(null);

    Topic(Entities entities, String name, TopicOptions options) {
        super(entities, name, options);
        this.options = options;
    }

    @Override
    public TopicOptions options() {
        return options;
    }

    @Override
    public boolean requiresSession() {
        return false;
    }

    @Override
    public @Nullable SubQueues subQueues() {
        return null;
    }

    @Override
    public List<SubQueues> receivable() {
        return subscriptions.values().stream().map(Subscription::subQueues).toList();
    }

    /** Returns the subscriptions in order of name. */
    public Collection<Subscription> subscriptions() {
        return subscriptions.values();
    }

    public @Nullable Subscription findSubscription(String name) {
        return subscriptions.get(name);
    }

    public Subscription subscription(String name) {
        return Names.lookUp(subscriptions, name() + "/Subscriptions/", name);
    }

    /** Creates a subscription with any first rule, unless it exists (ENT-4) or the topic has too many (RUL-11). */
    public Subscription subscribe(String name, SubscriptionOptions settings, @Nullable Rule firstRule) {
        Subscription existing = subscriptions.get(name);
        if (existing != null) {
            throw Entities.alreadyExists(existing);
        }
        if (subscriptions.size() >= TierLimits.MAX_SUBSCRIPTIONS) {
            throw new ServiceBusQuotaExceededException("The topic '" + name() + "' already has the "
                    + TierLimits.MAX_SUBSCRIPTIONS + " subscriptions that a topic can have. Delete some, or forward"
                    + " one to a second topic.");
        }
        context().requireMemory(Weights.DEFINITION + (firstRule == null ? 0 : firstRule.weight()));
        Subscription created = new Subscription(this, name, settings);
        if (firstRule != null) {
            created.putRule(firstRule, null);
        }
        subscriptions.put(name, created);
        context().memory().add(Weights.DEFINITION);
        created.configured();
        created.rules().forEach(created::recordRule);
        return created;
    }

    /** Returns the rules of all subscriptions. */
    public RuleIndex<Subscription> rules() {
        return rules;
    }

    /** Returns the most heap that the rules' copies of the message can take. */
    public long mostWeightOfCopies(ServiceBusMessage message) {
        return totals.mostWeightOfCopies(message, subscriptions.size());
    }

    /**
     * Tells whether the next message may be copied. Without headroom in the budget, that is only when the copies of the
     * last have gone: memory then stays bounded, and yet a budget that is full of waiting messages does not jam.
     */
    public boolean mayFanOut() {
        if (context().memory().hasHeadroomForFanOut()) {
            return true;
        }
        SharedContent last = copiedWithoutHeadroom.get();
        return last == null || !last.hasCopies();
    }

    /** Returns the count of the copies that are about to be made of a message. */
    public SharedContent beginFanOut(StoredMessage original) {
        SharedContent shared = new SharedContent(usage(), original.message(), original.shared());
        if (!context().memory().hasHeadroomForFanOut()) {
            copiedWithoutHeadroom = new WeakReference<>(shared);
        }
        return shared;
    }

    /** Returns the subscriptions as they are now, each of which then knows its place among them. */
    public Roster roster() {
        if (roster == null) {
            List<Roster.Member> members = new ArrayList<>(subscriptions.size());
            for (Subscription subscription : subscriptions.values()) {
                members.add(subscription.joinRosterAt(members.size()));
            }
            roster = new Roster(members);
        }
        return roster;
    }

    /** A topic's settings are not its subscriptions', so their locks stay (LCK-8). */
    @Override
    public void update(EntityOptions changed) {
        options = (TopicOptions) changed;
        reconfigured();
    }

    public TopicProperties properties() {
        return new TopicProperties(reportedName(), options);
    }

    /** Returns its counts and times. */
    public TopicRuntimeProperties runtimeProperties() {
        return new TopicRuntimeProperties(
                reportedName(),
                subscriptions.size(),
                scheduled().size(),
                usage().bytes(),
                totals.sqlFilters(),
                totals.correlationFilters(),
                createdAt(),
                updatedAt(),
                accessedAt());
    }

    RuleTotals totals() {
        return totals;
    }

    void remove(Subscription deleted) {
        subscriptions.remove(deleted.name());
    }

    /** Notes that a subscription or a rule has come or gone. */
    void retireRoster() {
        if (roster != null) {
            context().events().leaveBehind(roster.weight());
            roster = null;
        }
    }

    @Override
    boolean isBusy() {
        return scheduled().size() > 0 || receivable().stream().anyMatch(SubQueues::hasWaitingCalls);
    }

    @Override
    void dismantle() {
        entities().remove(this);
        clearIntake(DELETED);
        List.copyOf(subscriptions.values()).forEach(Subscription::delete);
    }
}
