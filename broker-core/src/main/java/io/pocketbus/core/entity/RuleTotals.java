package io.pocketbus.core.entity;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.memory.RuleWeights;
import io.pocketbus.core.memory.Weights;
import io.pocketbus.core.policy.TierLimits;

/** Sums over the rules of one topic, for its quotas (RUL-11) and for an estimate of its copies that runs no rule. */
final class RuleTotals {
    /** An action's copy whose properties are far past their limit. */
    private static final long HEAVIEST_COPY = 4L * TierLimits.MAX_PROPERTIES_BYTES;

    private int sqlFilters;
    private int correlationFilters;
    private int actions;
    private int inSessionSubscriptions;

    /** How many values the actions add at most, each no larger than the message's properties and the action together. */
    private long valuesAdded;

    private long weightOfActionsInValues;

    int sqlFilters() {
        return sqlFilters;
    }

    int correlationFilters() {
        return correlationFilters;
    }

    /** Counts a rule in (+1) or out (-1). */
    void count(Rule rule, boolean requiresSession, int change) {
        if (rule.compiled().isCorrelation()) {
            correlationFilters += change;
        } else {
            sqlFilters += change;
        }
        inSessionSubscriptions += requiresSession ? change : 0;
        actions += rule.properties().action() == null ? 0 : change;
        long values = (long) change * rule.compiled().mostValuesAdded();
        valuesAdded += values;
        weightOfActionsInValues += values * RuleWeights.of(rule.properties().action());
    }

    /** A subscription gets one plain copy at most, and one more for each rule with an action (RUL-8). */
    long mostWeightOfCopies(ServiceBusMessage message, int subscriptions) {
        long copies = Math.min(sqlFilters + correlationFilters, subscriptions + actions);
        long plain = copies * Weights.RECORD + Math.min(copies, inSessionSubscriptions) * Weights.SESSION;
        if (actions == 0) {
            return plain;
        }
        double changed = (double) (actions + valuesAdded) * Weights.withoutBody(message) + weightOfActionsInValues;
        return plain + Math.min((long) changed, actions * HEAVIEST_COPY);
    }
}
