package io.pocketbus.admin;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A rule of a subscription.
 *
 * @param name the name, spelled as it was created
 * @param filter which messages it selects
 * @param action how it changes its copy of a message, or null
 * @param createdAt when it was created
 */
public record RuleProperties(
        String name, RuleFilter filter, @Nullable SqlRuleAction action, Instant createdAt) {
    /** The name of the rule that a new subscription starts with, which selects every message. */
    public static final String DEFAULT_RULE_NAME = "$Default";
}
