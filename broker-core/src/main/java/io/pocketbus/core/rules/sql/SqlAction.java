package io.pocketbus.core.rules.sql;

import io.pocketbus.ServiceBusMessage;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A parsed SQL action: {@code SET} and {@code REMOVE} statements that run in order (ACT-3). */
public final class SqlAction {
    /** A string stops growing at a size that so many of the lightest values exceed. */
    private static final int MOST_PARTS = 4096;

    /**
     * The copy that an action made.
     *
     * @param failure why a statement failed, if one did; the copy then has the effects of those before it (ACT-10)
     */
    public record Outcome(ServiceBusMessage copy, @Nullable String failure) {}

    private final List<Statement> statements;

    /**
     * Parses an action.
     *
     * @throws IllegalArgumentException if Azure would refuse it (SQL-26)
     */
    public SqlAction(String text, Map<String, Object> parameters) {
        statements = new RuleParser(text, parameters).action();
    }

    /** Makes this rule's copy of the message, which names the rule (ACT-2). */
    public Outcome apply(RuleInput input, String ruleName) {
        Draft draft = new Draft(input);
        try {
            draft.put("RuleName", ruleName);
            for (Statement statement : statements) {
                statement.change().accept(draft);
            }
            return new Outcome(draft.message(), null);
        } catch (EvaluationException failure) {
            return new Outcome(draft.message(), failure.description());
        }
    }

    /**
     * Returns the most that the action adds to a copy, counted in values as large as the largest that the message or
     * the action holds. The rule's name is one, and a statement can build on what an earlier one set.
     */
    public int mostValuesAdded() {
        int added = 1;
        int longest = 1;
        for (Statement statement : statements) {
            int parts = Math.min(statement.parts() * longest, MOST_PARTS);
            longest = Math.max(longest, parts);
            added += parts;
        }
        return added;
    }
}
