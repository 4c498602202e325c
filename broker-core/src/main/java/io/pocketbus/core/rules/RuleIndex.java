package io.pocketbus.core.rules;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.rules.sql.RuleInput;
import io.pocketbus.core.rules.sql.SqlAction;
import io.pocketbus.core.rules.sql.SqlFilter;
import io.pocketbus.core.rules.sql.SqlFilterSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rules of all subscriptions, of type {@code S}, of one topic. Not thread-safe.
 *
 * <p>Each kind of filter is kept where it is cheapest to apply: true filters in a ready list, correlation filters in a
 * trie, other SQL in a set that shares property look-ups.
 */
public final class RuleIndex<S> {
    private static final String FILTER_FAILED = "FilterException";
    private static final String ACTION_FAILED = "RuleActionException";

    private final Map<S, Target<S>> targets = new HashMap<>();
    private final CorrelationTrie<Match<S>> correlationFilters = new CorrelationTrie<>();
    private final SqlFilterSet<Match<S>> sqlFilters = new SqlFilterSet<>();

    /** In delivery order. A route in progress may be reading it, so once lent it is replaced and not changed. */
    private List<Match<S>> trueFilters = new ArrayList<>();

    private boolean trueFiltersAreLent;
    private long additions;

    /** Adds a rule that this subscription does not have yet. */
    public void add(S subscription, CompiledRule rule) {
        long order = additions++;
        Target<S> target = targets.computeIfAbsent(subscription, key -> new Target<>(key, order));
        Match<S> match = new Match<>(target, rule, order, null);
        if (target.rules.putIfAbsent(rule, match) != null) {
            throw new IllegalStateException("The subscription already has the rule " + rule.name());
        }
        SqlFilter sql = rule.sql();
        if (sql == null) {
            correlationFilters.add(match, rule.conditions());
        } else if (sql.isAlwaysTrue()) {
            int place = -Collections.binarySearch(trueFilters, match) - 1;
            changeableTrueFilters().add(place, match);
        } else {
            sqlFilters.add(match, sql);
        }
    }

    /** Removes a rule, if the subscription has it. The index forgets a subscription with its last rule. */
    public void remove(S subscription, CompiledRule rule) {
        Target<S> target = targets.get(subscription);
        Match<S> match = target == null ? null : target.rules.remove(rule);
        if (match == null) {
            return;
        }
        if (match.target.rules.isEmpty()) {
            targets.remove(subscription);
        }
        SqlFilter sql = rule.sql();
        if (sql == null) {
            correlationFilters.remove(match, rule.conditions());
        } else if (sql.isAlwaysTrue()) {
            changeableTrueFilters().remove(Collections.binarySearch(trueFilters, match));
        } else {
            sqlFilters.remove(match);
        }
    }

    /**
     * Hands out a message's copies: subscription by subscription, then rule by rule, each in the order they were added.
     * All filters run before the first copy goes out, so {@code copies} may call this index again.
     */
    public void route(RuleInput input, Copies<S> copies) {
        ServiceBusMessage message = input.message();
        List<Match<S>> matches = matches(input);
        Target<S> hasPlainCopy = null;
        for (int i = 0; i < matches.size(); i++) {
            Match<S> match = matches.get(i);
            S subscription = match.target.subscription;
            SqlAction action = match.rule.action();
            if (match.failure != null) {
                copies.fail(subscription, message, match.rule, FILTER_FAILED, match.failure);
            } else if (action != null) {
                handOver(subscription, action.apply(input, match.rule.name()), match.rule, copies);
            } else if (match.target != hasPlainCopy) {
                // Matching rules without an action give one copy between them (RUL-8).
                hasPlainCopy = match.target;
                copies.deliver(subscription, message, match.rule);
            }
        }
    }

    /** Returns the copies that {@link #route} would hand out, for a caller who only asks. */
    public List<Copy<S>> copiesOf(RuleInput input) {
        List<Copy<S>> found = new ArrayList<>();
        route(input, new Copies<>() {
            @Override
            public void deliver(S subscription, ServiceBusMessage copy, CompiledRule rule) {
                found.add(new Copy<>(subscription, copy, null, null));
            }

            @Override
            public void fail(S subscription, ServiceBusMessage copy, CompiledRule rule, String reason, String why) {
                found.add(new Copy<>(subscription, copy, reason, why));
            }
        });
        return found;
    }

    /** Returns the copy that a topic with only this rule would make, or null if its filter does not select the message. */
    public static @Nullable Copy<?> copyBy(CompiledRule rule, RuleInput input) {
        RuleIndex<String> topic = new RuleIndex<>();
        topic.add("subscription", rule);
        return topic.copiesOf(input).stream().findFirst().orElse(null);
    }

    private List<Match<S>> matches(RuleInput input) {
        List<Match<S>> found = new ArrayList<>(2);
        correlationFilters.collect(input.message(), found);
        sqlFilters.collect(input, found, (match, why) -> new Match<>(match.target, match.rule, match.order, why));
        if (found.isEmpty()) {
            trueFiltersAreLent = true;
            return trueFilters;
        }
        if (!trueFilters.isEmpty()) {
            found.addAll(trueFilters);
        }
        Collections.sort(found);
        return found;
    }

    private List<Match<S>> changeableTrueFilters() {
        if (trueFiltersAreLent) {
            trueFilters = new ArrayList<>(trueFilters);
            trueFiltersAreLent = false;
        }
        return trueFilters;
    }

    private void handOver(S subscription, SqlAction.Outcome outcome, CompiledRule rule, Copies<S> copies) {
        String failure = outcome.failure();
        if (failure == null) {
            copies.deliver(subscription, outcome.copy(), rule);
        } else {
            copies.fail(subscription, outcome.copy(), rule, ACTION_FAILED, failure);
        }
    }

    private static final class Target<S> {
        final S subscription;
        final long order;
        final Map<CompiledRule, Match<S>> rules = new HashMap<>();

        Target(S subscription, long order) {
            this.subscription = subscription;
            this.order = order;
        }
    }

    /** A rule whose filter selected a message, or failed on it. The first kind is made once, when the rule is added. */
    private static final class Match<S> implements Comparable<Match<S>> {
        final Target<S> target;
        final CompiledRule rule;
        final long order;
        final @Nullable String failure;

        Match(Target<S> target, CompiledRule rule, long order, @Nullable String failure) {
            this.target = target;
            this.rule = rule;
            this.order = order;
            this.failure = failure;
        }

        @Override
        public int compareTo(Match<S> other) {
            return target == other.target
                    ? Long.compare(order, other.order)
                    : Long.compare(target.order, other.target.order);
        }
    }
}
