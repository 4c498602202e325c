package io.pocketbus.core.inspect;

import io.pocketbus.admin.RuleProperties;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one rule makes of one message.
 *
 * @param error why its filter or action failed, if one did
 * @param readings the values that its filter read, in that order
 */
public record Verdict(
        RuleProperties rule, Outcome outcome, @Nullable String error, List<Reading> readings) {
    /** Whether the subscription gets a copy by this rule. */
    public enum Outcome {
        MATCH,
        NO_MATCH,
        FAILED
    }

    /** A property as a filter found it. One that is present may still be null. */
    public record Reading(
            String name, boolean present, @Nullable Object value) {}
}
