package io.pocketbus.core;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.rules.Copy;
import org.jspecify.annotations.Nullable;

/** What one rule makes of one message; see {@link Rules}. */
public final class RuleResult {
    private final @Nullable Copy<?> copy;
    private final String explanation;

    RuleResult(@Nullable Copy<?> copy, String explanation) {
        this.copy = copy;
        this.explanation = explanation;
    }

    /** Returns whether the subscription would get a copy: the filter is true, and nothing failed. */
    public boolean matched() {
        return copy != null && !failed();
    }

    /** Returns whether the filter or the action failed, so that the copy would be dead-lettered or dropped. */
    public boolean failed() {
        return errorReason() != null;
    }

    /** Returns the copy that would be delivered or, after a failure, dead-lettered; null if the filter passed it by. */
    public @Nullable ServiceBusMessage copy() {
        return copy == null ? null : copy.message();
    }

    /** Returns the dead-letter reason of a failure: {@code FilterException} or {@code RuleActionException}. */
    public @Nullable String errorReason() {
        return copy == null ? null : copy.failureReason();
    }

    /** Returns the dead-letter description of a failure. */
    public @Nullable String errorDescription() {
        return copy == null ? null : copy.failureDescription();
    }

    /** Returns one line with the filter, what it came to, and the values that it read. */
    public String explanation() {
        return explanation;
    }

    @Override
    public String toString() {
        String outcome = failed() ? errorReason() + ": " + errorDescription() : matched() ? "match" : "no match";
        return "RuleResult[" + outcome + "; " + explanation + "]";
    }
}
