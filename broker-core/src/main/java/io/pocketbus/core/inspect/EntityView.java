package io.pocketbus.core.inspect;

import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.spi.EntityPath;
import org.jspecify.annotations.Nullable;

/**
 * A queue, topic or subscription at one moment.
 *
 * @param firstFilter the filter of a subscription's first rule, if it has rules
 */
public record EntityView(
        EntityPath path,
        EntityOptions options,
        Counts counts,
        int ruleCount,
        @Nullable RuleFilter firstFilter) {
    /** Its messages by state. A topic holds only scheduled ones. */
    public record Counts(
            int available, int locked, int deferred, int scheduled, int deadLettered, int transferDeadLettered) {}
}
