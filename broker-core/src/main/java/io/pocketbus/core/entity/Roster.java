package io.pocketbus.core.entity;

import io.pocketbus.core.rules.CompiledRule;
import io.pocketbus.core.rules.sql.RuleInput;
import java.util.List;
import java.util.StringJoiner;

/** A topic's subscriptions and their rules as they once were. All the messages sent until they changed share it. */
public record Roster(List<Member> members) {
    static final int MOST_RULES_EXPLAINED = 20;

    /** Returns the heap that it takes beyond its members, which other rosters share. */
    long weight() {
        return 96 + 8L * members.size();
    }

    /** A subscription, with the first of its rules. */
    public record Member(String path, List<CompiledRule> firstRules, int ruleCount) {
        /** Returns the heap that it takes beyond its rules. */
        long weight() {
            return 160 + 2L * path.length() + 8L * firstRules.size();
        }

        /** Says what each rule saw in a message that none of them matched. */
        public String explainMiss(RuleInput input) {
            StringJoiner text = new StringJoiner("; ").setEmptyValue("the subscription has no rules");
            for (CompiledRule rule : firstRules) {
                text.add("rule '" + rule.name() + "' did not match: " + rule.explain(input));
            }
            if (ruleCount > firstRules.size()) {
                text.add("and " + (ruleCount - firstRules.size()) + " more rules");
            }
            return text.toString();
        }
    }
}
