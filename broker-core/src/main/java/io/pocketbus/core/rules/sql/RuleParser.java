package io.pocketbus.core.rules.sql;

import io.pocketbus.core.rules.sql.Expression.Constant;
import io.pocketbus.core.rules.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The lines of the grammar that only a subscription's filters and actions have. The rest are in {@link Parser}.
 *
 * <pre>
 * filter    = or
 * action    = statement [";"] {statement [";"]}
 * statement = SET path "=" sum | REMOVE path
 * like      = LIKE sum [ESCAPE sum]
 * constant  = string | integer | decimal | TRUE | FALSE | NULL | "@" name
 * named     = exists | function | nullTest
 * exists    = EXISTS "(" property ")"
 * function  = newid "(" ")" | (property | p) "(" sum ")"
 * path      = [("sys" | "user") "."] name
 * </pre>
 */
final class RuleParser extends Parser {
    /** Azure's limit (SQL-29). */
    private static final int MAX_STATEMENTS = 32;

    private static final String BRACKETS = "a name with dots goes in brackets: [a.b]";

    private record Path(boolean system, Token name) {}

    private final Parameters parameters;

    RuleParser(String text, Map<String, Object> parameters) {
        super(text, Lexer.Language.RULE);
        this.parameters = new Parameters(parameters);
    }

    Predicate filter() {
        Predicate filter = asCondition(or());
        end("AND, OR or the end of the filter");
        return filter;
    }

    List<Statement> action() {
        List<Statement> statements = new ArrayList<>();
        do {
            if (statements.size() == MAX_STATEMENTS) {
                throw tokens.error(tokens.peek(), "expected at most " + MAX_STATEMENTS + " statements");
            }
            statements.add(statement());
            tokens.skip(Kind.SEMICOLON);
        } while (tokens.at(Kind.SET) || tokens.at(Kind.REMOVE));
        end("SET, REMOVE or the end of the action");
        return List.copyOf(statements);
    }

    private Statement statement() {
        if (tokens.skip(Kind.REMOVE)) {
            Path target = path(tokens.take());
            return new Statement(0, draft -> draft.remove(target.name().text(), target.system()));
        }
        tokens.expect(Kind.SET, "SET or REMOVE");
        Path target = path(tokens.take());
        SystemProperty system = target.system() ? systemProperty(target.name()) : null;
        if (system != null && !system.isSettable()) {
            throw tokens.error(
                    target.name(),
                    "expected a property that can be set: " + SystemProperty.list(/* settableOnly= */ true));
        }
        tokens.expect(Kind.EQUAL, "=");
        Expression value = asValue(tokens.peek(), or());
        String name = target.name().text();
        return system == null
                ? new Statement(value.parts(), draft -> draft.set(name, value.evaluate(draft)))
                : new Statement(value.parts(), draft -> draft.set(system, value.evaluate(draft)));
    }

    @Override
    Predicate like(Expression operand) {
        tokens.take();
        Expression pattern = string();
        return Predicate.like(operand, pattern, tokens.skip(Kind.ESCAPE) ? string() : new Constant(""));
    }

    @Override
    Object constant(Token token) {
        return switch (token.kind()) {
            case NULL -> Values.NULL;
            case INTEGER -> integer(token);
            case PARAMETER -> parameter(token);
            default -> throw notAnOperand(token);
        };
    }

    @Override
    Node named() {
        Token first = tokens.take();
        if (first.kind() == Kind.EXISTS) {
            return exists();
        }
        return first.kind() == Kind.NAME && tokens.skip(Kind.OPEN) ? function(first) : nullTest(property(first));
    }

    private Predicate exists() {
        tokens.expect(Kind.OPEN, "( after EXISTS");
        return closed(new Predicate.Exists(property(tokens.take())));
    }

    private Expression function(Token name) {
        descend();
        Expression call = switch (Names.fold(name.text())) {
            case "newid" -> new Expression.NewId();
            case "property", "p" -> new Expression.NamedProperty(value());
            default -> throw tokens.error(name, "expected one of the functions newid, property and p");
        };
        return ascend(closed(call));
    }

    private Expression property(Token first) {
        Path path = path(first);
        if (path.system()) {
            return new Expression.SystemValue(systemProperty(path.name()));
        }
        return new Expression.UserProperty(path.name().text().intern());
    }

    /** A name without a scope is a user property, never a system one (SQL-7). */
    private Path path(Token first) {
        requireName(first);
        if (!tokens.skip(Kind.DOT)) {
            return new Path(false, first);
        }
        String scope = first.kind() == Kind.NAME ? Names.fold(first.text()) : "";
        if (!scope.equals("sys") && !scope.equals("user")) {
            throw tokens.error(first, "expected the scope sys or user; " + BRACKETS);
        }
        Token name = requireName(tokens.take());
        if (tokens.at(Kind.DOT)) {
            throw tokens.error(tokens.peek(), "expected an operator; " + BRACKETS);
        }
        return new Path(scope.equals("sys"), name);
    }

    @Override
    Predicate valueAsCondition(Expression value) {
        String remedy = tokens.peek().text().equalsIgnoreCase("between")
                ? "for a range, write a >= 1 AND a <= 2"
                : "a value alone is not a condition: write flag = TRUE, or 1=1";
        throw tokens.error(tokens.peek(), "expected =, <>, <, <=, >, >=, IN, LIKE or IS; " + remedy);
    }

    private Expression string() {
        Token start = tokens.peek();
        Expression value = value();
        if (value instanceof Constant constant && !(constant.value() instanceof String)) {
            throw tokens.error(start, "expected a string");
        }
        return value;
    }

    private long integer(Token token) {
        try {
            return Long.parseLong(token.text());
        } catch (NumberFormatException tooLarge) {
            throw integerTooLarge(token);
        }
    }

    private Object parameter(Token token) {
        Object value = parameters.use(token.text());
        if (value == null) {
            throw tokens.error(token, "expected the rule to have a parameter named " + token.text() + ", with the @");
        }
        return value;
    }

    private Token requireName(Token token) {
        if (token.kind() != Kind.NAME && token.kind() != Kind.QUOTED_NAME) {
            throw tokens.error(token, "expected a property name; one that is a keyword goes in [brackets]");
        }
        return token;
    }

    private SystemProperty systemProperty(Token name) {
        SystemProperty property = SystemProperty.named(name.text());
        if (property != null) {
            return property;
        }
        throw tokens.error(
                name,
                name.text().equalsIgnoreCase("Subject")
                        ? "expected sys.Label, which is what rules call the subject"
                        : "expected one of " + SystemProperty.list(/* settableOnly= */ false));
    }

    private void end(String expected) {
        tokens.expect(Kind.END, expected);
        parameters.requireAllUsed();
    }
}
