package io.pocketbus.core;

import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.core.routing.Publication;
import io.pocketbus.core.rules.CompiledRule;
import io.pocketbus.core.rules.RuleIndex;
import io.pocketbus.core.rules.sql.RuleInput;
import io.pocketbus.core.time.RealTimeline;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Tries a subscription rule on a message without a broker, using the code that a topic uses.
 *
 * <p>The rule is named {@code rule}. It sees the message as the first that a new topic gets, enqueued now.
 */
public final class Rules {
    private Rules() {}

    /** Returns whether a SQL filter selects the message; see {@link #matches(RuleFilter, ServiceBusMessage)}. */
    public static boolean matches(String sqlExpression, ServiceBusMessage message) {
        return matches(new SqlRuleFilter(sqlExpression), message);
    }

    /**
     * Returns whether the filter selects the message.
     *
     * @throws IllegalArgumentException if Azure would refuse to create the filter
     * @throws ServiceBusException if the filter fails on this message, as comparing a string with a number does
     */
    public static boolean matches(RuleFilter filter, ServiceBusMessage message) {
        RuleResult result = evaluate(filter, message);
        if (result.failed()) {
            throw new ServiceBusException("The filter " + result.explanation());
        }
        return result.matched();
    }

    /**
     * Applies a filter and reports the result, which may be a failure.
     *
     * @throws IllegalArgumentException if Azure would refuse to create the filter
     */
    public static RuleResult evaluate(RuleFilter filter, ServiceBusMessage message) {
        return evaluate(filter, null, message);
    }

    /**
     * Applies a filter and, if it selects the message, the action.
     *
     * @throws IllegalArgumentException if Azure would refuse to create the filter or the action
     */
    public static RuleResult evaluate(RuleFilter filter, @Nullable SqlRuleAction action, ServiceBusMessage message) {
        CompiledRule rule = CompiledRule.compile("rule", Objects.requireNonNull(filter, "filter"), action);
        RuleInput input = Publication.stamped(
                Objects.requireNonNull(message, "message"), 1, new RealTimeline(), 0, EntityOptions.UNLIMITED);
        return new RuleResult(RuleIndex.copyBy(rule, input), rule.explain(input));
    }
}
