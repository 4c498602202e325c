package io.pocketbus.core.rules.sql;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.rules.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A parsed SQL action: {@code SET} and {@code REMOVE} statements that run in order (ACT-3). */
public final class SqlAction {
    private static final int MAX_STATEMENTS = 32; // SQL-29

    /** A string stops growing at a size that so many of the lightest values exceed. */
    private static final int MOST_PARTS = 4096;

    /**
     * The copy that an action made.
     *
     * @param failure why a statement failed, if one did; the copy then has the effects of those before it (ACT-10)
     */
    public record Outcome(ServiceBusMessage copy, @Nullable String failure) {}

    private final List<Statement> statements = new ArrayList<>();

    /**
     * Parses an action.
     *
     * @throws IllegalArgumentException if Azure would refuse it (SQL-26)
     */
    public SqlAction(String text, Map<String, Object> parameters) {
        Lexer tokens = new Lexer(text);
        Parser parser = new Parser(tokens, parameters);
        do {
            if (statements.size() == MAX_STATEMENTS) {
                throw tokens.error(tokens.peek(), "expected at most " + MAX_STATEMENTS + " statements");
            }
            statements.add(tokens.skip(Kind.REMOVE) ? remove(tokens) : set(tokens, parser));
            tokens.skip(Kind.SEMICOLON);
        } while (tokens.at(Kind.SET) || tokens.at(Kind.REMOVE));
        parser.finish("SET, REMOVE or the end of the action");
    }

    /** Makes this rule's copy of the message, which names the rule (ACT-2). */
    public Outcome apply(RuleInput input, String ruleName) {
        Draft draft = new Draft(input);
        try {
            draft.put("RuleName", ruleName);
            for (Statement statement : statements) {
                statement.run(draft);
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

    private static Statement remove(Lexer tokens) {
        PropertyPath target = PropertyPath.read(tokens.take(), tokens);
        return target.system() ? new RemoveSystem(target.name()) : new Remove(target.name());
    }

    private static Statement set(Lexer tokens, Parser parser) {
        tokens.expect(Kind.SET, "SET or REMOVE");
        PropertyPath target = PropertyPath.read(tokens.take(), tokens);
        SystemProperty system = target.system() ? target.systemProperty(tokens) : null;
        if (system != null && !system.isSettable()) {
            throw tokens.error(
                    target.token(),
                    "expected a property that can be set: " + SystemProperty.list(/* settableOnly= */ true));
        }
        tokens.expect(Kind.EQUAL, "=");
        return system == null ? new SetUser(target.name(), parser.value()) : new SetSystem(system, parser.value());
    }

    private interface Statement {
        void run(Draft draft);

        default int parts() {
            return 0;
        }
    }

    private record SetUser(String name, Expression value) implements Statement {
        @Override
        public void run(Draft draft) {
            draft.set(name, value.evaluate(draft));
        }

        @Override
        public int parts() {
            return value.parts();
        }
    }

    private record SetSystem(SystemProperty property, Expression value) implements Statement {
        @Override
        public void run(Draft draft) {
            draft.set(property, value.evaluate(draft));
        }

        @Override
        public int parts() {
            return value.parts();
        }
    }

    private record Remove(String name) implements Statement {
        @Override
        public void run(Draft draft) {
            draft.remove(name);
        }
    }

    /** Accepted for any name, and always fails (ACT-7). */
    private record RemoveSystem(String name) implements Statement {
        @Override
        public void run(Draft draft) {
            throw new EvaluationException("A system property cannot be removed. The system property specified was "
                    + Display.value(name) + ".");
        }
    }
}
