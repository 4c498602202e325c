package io.pocketbus.core.entity;

import io.pocketbus.admin.RuleProperties;
import io.pocketbus.core.memory.RuleWeights;
import io.pocketbus.core.policy.Names;
import io.pocketbus.core.rules.CompiledRule;

/** A subscription's rule, as it was given and as it runs. */
public final class Rule {
    private final RuleProperties properties;
    private final CompiledRule compiled;
    private boolean inARoster;

    /** Parses a rule. That needs no lock, and can take a while. */
    public Rule(RuleProperties properties) {

        this.properties = properties;
        compiled = CompiledRule.compile(properties.name(), properties.filter(), properties.action());
    }

    /** Checks the name of a rule that an administrator has given, and parses it. */
    public static Rule checked(RuleProperties properties) {
        Names.checkRule(properties.name());
        return new Rule(properties);
    }

    public RuleProperties properties() {
        return properties;
    }

    public CompiledRule compiled() {
        return compiled;
    }

    long weight() {
        return RuleWeights.of(properties);
    }

    /** Notes that reports of events may refer to it even after it has been removed. */
    void joinRoster() {
        inARoster = true;
    }

    boolean isInARoster() {
        return inARoster;
    }
}
