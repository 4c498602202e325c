package io.pocketbus.core.entity;

import io.pocketbus.MessagingEntityAlreadyExistsException;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.SubscriptionProperties;
import io.pocketbus.admin.SubscriptionRuntimeProperties;
import io.pocketbus.core.delivery.Partitions;
import io.pocketbus.core.delivery.SubQueues;
import io.pocketbus.core.journal.Effect;
import io.pocketbus.core.policy.Names;
import io.pocketbus.core.policy.TierLimits;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.spi.EntityPath;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Sub-queues that a topic fills, with the rules that say what goes in. */
public final class Subscription extends Entity implements SubQueues.Owner {
    private final Topic topic;
    private final String path;
    private final SubQueues subQueues;
    private final TreeMap<String, Rule> rules = new TreeMap<>(Names.ORDER);
    private SubscriptionOptions options;
    private boolean filterExceptionsByDefault;
    private Roster.@Nullable Member member;
    private int placeInRoster;

    Subscription(Topic topic, String name, SubscriptionOptions wanted) {
        super(topic.entities(), name);
        this.topic = topic;
        filterExceptionsByDefault = wanted.deadLetteringOnFilterEvaluationExceptions() == null;
        options = withDefaults(wanted, context());
        path = new EntityPath(topic.name(), name, null).toString();
        subQueues = new SubQueues(
                context(),
                this,
                entities().routes().forwarder(),
                topic.usage(),
                new Partitions(context(), path, topic.partitions().count()),
                options);
    }

    @Override
    public String path() {
        return path;
    }

    @Override
    public SubQueues subQueues() {
        return subQueues;
    }

    @Override
    public SubscriptionOptions options() {
        return options;
    }

    @Override
    public Topic root() {
        return topic;
    }

    /** A subscription's activity keeps its topic from idling too (ENT-17). */
    @Override
    public void keepAlive() {
        super.keepAlive();
        topic.keepAlive();
    }

    /** Tells whether a copy on which a rule fails is dead-lettered, rather than dropped (RUL-10). */
    public boolean keepsFailedCopies() {
        return Objects.equals(options.deadLetteringOnFilterEvaluationExceptions(), true);
    }

    /** Tells whether the dialect, not the user, chose what becomes of a copy on which a rule fails. */
    public boolean leavesFilterExceptionsToTheDialect() {
        return filterExceptionsByDefault;
    }

    /** Returns its index in the latest {@link Topic#roster()}. */
    public int placeInRoster() {
        return placeInRoster;
    }

    @Override
    public void update(EntityOptions wanted) {
        SubscriptionOptions changed = withDefaults((SubscriptionOptions) wanted, context());
        filterExceptionsByDefault &= Objects.equals(
                changed.deadLetteringOnFilterEvaluationExceptions(),
                options.deadLetteringOnFilterEvaluationExceptions());
        options = changed;
        subQueues.update(changed);
        configured();
    }

    public Rule rule(String ruleName) {
        return Names.lookUp(rules, path + "/Rules/", ruleName);
    }

    public @Nullable Rule findRule(String ruleName) {
        return rules.get(ruleName);
    }

    /** Returns the rules in order of name. */
    public Collection<Rule> rules() {
        return rules.values();
    }

    /** Adds a rule, in place of another if one is given. Nothing changes if it is refused (RUL-3, RUL-11). */
    public void addRule(Rule rule, @Nullable Rule replaced) {
        putRule(rule, replaced);
        recordRule(rule);
    }

    void recordRule(Rule rule) {
        context().journal().record(new Effect.RulePut(path, rule.properties()));
    }

    /** As {@link #addRule}, without recording it, since storage must hear of a new subscription before its first rule. */
    void putRule(Rule rule, @Nullable Rule replaced) {
        String ruleName = rule.properties().name();
        if (replaced == null && rules.containsKey(ruleName)) {
            throw new MessagingEntityAlreadyExistsException("The messaging entity '" + path + "/Rules/" + ruleName
                    + "' already exists. Update that rule, or choose another name.");
        }
        boolean correlation = rule.compiled().isCorrelation();
        int count = correlation
                ? topic.totals().correlationFilters()
                : topic.totals().sqlFilters();
        int limit = correlation ? TierLimits.MAX_CORRELATION_FILTERS : TierLimits.MAX_SQL_FILTERS;
        if (count >= limit && (replaced == null || replaced.compiled().isCorrelation() != correlation)) {
            throw new ServiceBusQuotaExceededException("The topic '" + topic.name() + "' already has the " + limit
                    + (correlation ? " correlation" : " SQL") + " filters that a topic can have. Delete some rules.");
        }
        context().requireMemory(rule.weight() - (replaced == null ? 0 : replaced.weight()));
        if (replaced != null) {
            removeRule(replaced);
        }
        rules.put(ruleName, rule);
        topic.rules().add(this, rule.compiled());
        ruleChanged(rule, 1);
        keepAlive();
    }

    public void removeRule(Rule rule) {
        rules.remove(rule.properties().name());
        topic.rules().remove(this, rule.compiled());
        ruleChanged(rule, -1);
        context()
                .journal()
                .record(new Effect.RuleDeleted(path, rule.properties().name()));
        if (rule.isInARoster()) {
            context().events().leaveBehind(rule.weight());
        }
    }

    public SubscriptionProperties properties() {
        return new SubscriptionProperties(topic.reportedName(), name(), options);
    }

    /** Returns its counts and times. */
    public SubscriptionRuntimeProperties runtimeProperties() {
        return new SubscriptionRuntimeProperties(
                topic.reportedName(),
                name(),
                subQueues.totalCount(),
                subQueues.activeCount(),
                subQueues.deadLetters().size(),
                subQueues.transferCount(),
                subQueues.transferDeadLetters().size(),
                createdAt(),
                updatedAt(),
                accessedAt());
    }

    /** Returns what a roster keeps of it, which stays the same object until a rule changes. */
    Roster.Member joinRosterAt(int place) {
        placeInRoster = place;
        if (member == null) {
            List<Rule> first =
                    rules.values().stream().limit(Roster.MOST_RULES_EXPLAINED).toList();
            first.forEach(Rule::joinRoster);
            member = new Roster.Member(path, first.stream().map(Rule::compiled).toList(), rules.size());
        }
        return member;
    }

    @Override
    boolean isBusy() {
        return subQueues.isBusy();
    }

    @Override
    void dismantle() {
        topic.remove(this);
        retireMember();
        List.copyOf(rules.values()).forEach(this::removeRule);
        dismantle(subQueues);
    }

    private void ruleChanged(Rule rule, int change) {
        context().memory().add(change * rule.weight());
        topic.totals().count(rule, options.requiresSession(), change);
        retireMember();
        entities().definitionsChanged();
    }

    private void retireMember() {
        topic.retireRoster();
        if (member != null) {
            context().events().leaveBehind(member.weight());
            member = null;
        }
    }

    private static SubscriptionOptions withDefaults(SubscriptionOptions wanted, Context context) {
        return wanted.deadLetteringOnFilterEvaluationExceptions() != null
                ? wanted
                : wanted.toBuilder()
                        .deadLetteringOnFilterEvaluationExceptions(
                                context.dialect().deadLettersFilterExceptionsByDefault())
                        .build();
    }
}
