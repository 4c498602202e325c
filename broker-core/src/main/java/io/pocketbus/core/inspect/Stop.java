package io.pocketbus.core.inspect;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An entity on a message's way, in a dry run.
 *
 * @param depth how many entities come before it on that way
 * @param verdicts those of a subscription's rules
 */
public record Stop(
        String entityPath,
        int depth,
        Outcome outcome,
        @Nullable String note,
        List<Verdict> verdicts) {
    /** What the entity would do with the message. */
    public enum Outcome {
        STORED,
        SCHEDULED,
        PUBLISHED,
        FORWARDED,
        FILTERED_OUT,
        DEAD_LETTERED,
        DUPLICATE_DROPPED,
        UNROUTED,
        RULE_FAILED
    }
}
