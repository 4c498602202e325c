package io.pocketbus.core.engine;

import io.pocketbus.MessagingEntityAlreadyExistsException;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.SubscriptionProperties;
import io.pocketbus.admin.SubscriptionRuntimeProperties;
import io.pocketbus.core.rules.CompiledRule;
import io.pocketbus.spi.EntityPath;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A mailbox that a topic fills, with the rules that say what goes in. */
final class Subscription extends Entity {
    final Topic topic;
    final Mailbox mailbox;
    /** Whether the dialect, not the user, chose what a failing rule does. */
    boolean filterExceptionsByDefault;
    /** Its index in the latest {@link Topic#roster()}. */
    int placeInRoster;

    private final String path;
    private final TreeMap<String, Rule> rules = new TreeMap<>(Names.ORDER);
    private SubscriptionOptions options;
    private Roster.@Nullable Member member;

    Subscription(Topic topic, String name, SubscriptionOptions options) {
        super(topic.broker, name);
        this.topic = topic;
        this.options = options;
        path = new EntityPath(topic.name, name, null).toString();
        mailbox = new Mailbox(this, topic.storage, new Partitions(topic.partitions.count()), options);
    }

    @Override
    public String path() {
        return path;
    }

    @Override
    SubscriptionOptions options() {
        return options;
    }

    @Override
    Destination root() {
        return topic;
    }

    @Override
    List<Mailbox> mailboxes() {
        return List.of(mailbox);
    }

    @Override
    boolean isBusy() {
        return mailbox.isBusy();
    }

    @Override
    void keepAlive() {
        super.keepAlive();
        topic.keepAlive();
    }

    void update(SubscriptionOptions changed) {
        filterExceptionsByDefault &= Objects.equals(
                changed.deadLetteringOnFilterEvaluationExceptions(),
                options.deadLetteringOnFilterEvaluationExceptions());
        options = changed;
        mailbox.update(changed);
        configured();
    }

    @Override
    void delete() {
        markDeleted();
        topic.subscriptions.remove(name);
        retireMember();
        Chore.start(topic, List.copyOf(rules.values()).iterator(), this::removeRule);
        mailbox.delete();
    }

    /** Returns the heap that a copy may take here by being the first of its session. */
    long sessionWeight() {
        return options.requiresSession() ? Storage.SESSION_WEIGHT : 0;
    }

    Rule rule(String ruleName) {
        Rule rule = rules.get(ruleName);
        if (rule == null) {
            throw Names.notFound(path + "/Rules/" + ruleName, ruleName, rules.navigableKeySet());
        }
        return rule;
    }

    List<RuleProperties> listRules() {
        return rules.values().stream().map(Rule::properties).toList();
    }

    /** Adds a rule, in place of another if one is given. Nothing changes if it is refused (RUL-3, RUL-11). */
    void addRule(Rule rule, @Nullable Rule replaced) {
        String ruleName = rule.properties().name();
        if (replaced == null && rules.containsKey(ruleName)) {
            throw new MessagingEntityAlreadyExistsException("The messaging entity '" + path + "/Rules/" + ruleName
                    + "' already exists. Update that rule, or choose another name.");
        }
        boolean correlation = rule.compiled().isCorrelation();
        int count = correlation ? topic.correlationFilterCount : topic.sqlFilterCount;
        int limit = correlation ? TierLimits.MAX_CORRELATION_FILTERS : TierLimits.MAX_SQL_FILTERS;
        if (count >= limit && (replaced == null || replaced.compiled().isCorrelation() != correlation)) {
            throw new ServiceBusQuotaExceededException("The topic '" + topic.name + "' already has the " + limit
                    + (correlation ? " correlation" : " SQL") + " filters that a topic can have. Delete some rules.");
        }
        if (replaced != null) {
            removeRule(replaced);
        }
        rules.put(ruleName, rule);
        topic.rules.add(this, rule.compiled());
        count(rule, 1);
        retireMember();
        keepAlive();
    }

    void removeRule(Rule rule) {
        rules.remove(rule.properties().name());
        topic.rules.remove(this, rule.compiled());
        count(rule, -1);
        retireMember();
        if (rule.inARoster) {
            broker.events.leaveBehind(rule.weight());
        }
        broker.memoryWaits.reconsider();
    }

    /** Returns what a roster keeps of it, which stays the same object until a rule changes. */
    Roster.Member asMember() {
        if (member == null) {
            List<CompiledRule> first = new ArrayList<>();
            for (Rule rule : rules.values()) {
                if (first.size() == Roster.MOST_RULES_EXPLAINED) {
                    break;
                }
                rule.inARoster = true;
                first.add(rule.compiled());
            }
            member = new Roster.Member(path, List.copyOf(first), rules.size());
        }
        return member;
    }

    SubscriptionProperties properties() {
        return new SubscriptionProperties(topic.name, name, options);
    }

    SubscriptionRuntimeProperties runtimeProperties() {
        return new SubscriptionRuntimeProperties(
                topic.name,
                name,
                mailbox.totalCount(),
                mailbox.activeCount(),
                mailbox.deadLetters.size(),
                mailbox.transferCount(),
                mailbox.transferDeadLetters.size(),
                createdAt(),
                updatedAt(),
                accessedAt());
    }

    private void retireMember() {
        topic.retireRoster();
        if (member != null) {
            broker.events.leaveBehind(member.weight());
            member = null;
        }
    }

    private void count(Rule rule, int change) {
        broker.memory.add(change * rule.weight());
        // A value that an action sets weighs no more than the message's properties and the action together.
        long values = rule.compiled().mostValuesAdded();
        topic.mostCopiesOfProperties += change * (1 + values);
        topic.mostAddedToCopies +=
                change * (values * RuleWeights.of(rule.properties().action()) + sessionWeight());
        if (rule.compiled().isCorrelation()) {
            topic.correlationFilterCount += change;
        } else {
            topic.sqlFilterCount += change;
        }
    }

    /** A rule as it was given and as it runs. */
    static final class Rule {
        private final RuleProperties properties;
        private final CompiledRule compiled;
        /** Whether reports may refer to it even after it has been removed. */
        private boolean inARoster;

        Rule(RuleProperties properties, CompiledRule compiled) {
            this.properties = properties;
            this.compiled = compiled;
        }

        RuleProperties properties() {
            return properties;
        }

        CompiledRule compiled() {
            return compiled;
        }

        long weight() {
            return RuleWeights.of(properties);
        }
    }
}
