package io.pocketbus.core.rules.sql;

import io.pocketbus.core.rules.sql.Expression.Constant;
import io.pocketbus.core.rules.sql.Token.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Builds predicates and expressions by precedence climbing (SQL-1).
 *
 * <p>An opening parenthesis may start either, so both are parsed as a {@link Node}, and each operator checks that it
 * got the kind it needs (SQL-2). There is no recursion: an operator that needs an operand goes on a stack of its own,
 * with what to do once it has one. Methods return null to say that an operand is due next.
 */
final class Parser {
    /** Evaluation does recurse, one small frame a level; this many fit the smallest stack that a JVM allows. */
    private static final int MAX_NESTING = 128;

    private static final int NO_OPERATOR = 0;
    private static final int OR = 1;
    private static final int AND = 2;
    private static final int COMPARISON = 3;
    private static final int SUM = 4;
    private static final int PRODUCT = 5;
    private static final int SIGN = 6;

    private interface Then<T extends Node> {
        @Nullable
        Node apply(T operand);
    }

    /** Waits for an operand, which takes in all operators that bind at least as tightly as {@code loosest}. */
    private record Waiting(int loosest, Then<Node> then) {}

    private final Lexer tokens;
    private final Parameters parameters;
    private final List<String> propertyNames = new ArrayList<>();
    private final Deque<Waiting> waiting = new ArrayDeque<>();

    Parser(Lexer tokens, Map<String, Object> parameters) {
        this.tokens = tokens;
        this.parameters = new Parameters(parameters);
    }

    /** Parses the whole text as a filter. */
    Predicate filter() {
        Predicate filter = asPredicate(parse());
        finish("AND, OR or the end of the filter");
        return filter;
    }

    Expression value() {
        Token start = tokens.peek();
        return asValue(parse(), start);
    }

    void finish(String expected) {
        tokens.expect(Kind.END, expected);
        parameters.requireAllUsed();
    }

    /** The user properties named so far, by {@link Expression.UserProperty#index()}. */
    List<String> propertyNames() {
        return List.copyOf(propertyNames);
    }

    private Node parse() {
        Node node = null;
        while (true) {
            if (node == null) {
                node = operand();
            } else if (precedence() >= (waiting.isEmpty() ? OR : waiting.peek().loosest())) {
                node = operator(node);
            } else if (waiting.isEmpty()) {
                return node;
            } else {
                node = waiting.pop().then().apply(node);
            }
        }
    }

    private @Nullable Node await(int loosest, Then<Node> then) {
        if (waiting.size() == MAX_NESTING) {
            throw tokens.error(tokens.peek(), "expected at most " + MAX_NESTING + " levels of nesting");
        }
        waiting.push(new Waiting(loosest, then));
        return null;
    }

    private @Nullable Node awaitValue(int loosest, Then<Expression> then) {
        Token start = tokens.peek();
        return await(loosest, operand -> then.apply(asValue(operand, start)));
    }

    private @Nullable Node awaitString(Then<Expression> then) {
        Token start = tokens.peek();
        return awaitValue(SUM, operand -> {
            if (operand instanceof Constant constant && !(constant.value() instanceof String)) {
                throw tokens.error(start, "expected a string");
            }
            return then.apply(operand);
        });
    }

    private int precedence() {
        return switch (tokens.peek().kind()) {
            case OR -> OR;
            case AND -> AND;
            case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL, IN, LIKE, NOT, IS -> COMPARISON;
            case PLUS, MINUS -> SUM;
            case STAR, SLASH, PERCENT -> PRODUCT;
            default -> NO_OPERATOR;
        };
    }

    private @Nullable Node operator(Node before) {
        int level = precedence();
        if (level <= AND) {
            Predicate left = asPredicate(before);
            Truth decisive = Truth.of(tokens.take().kind() == Kind.OR);
            return await(level + 1, right -> Predicate.Junction.of(left, decisive, asPredicate(right)));
        }
        if (!(before instanceof Expression left)) {
            throw tokens.error(tokens.peek(), "expected AND or OR after a condition");
        }
        if (level == COMPARISON) {
            return comparison(left);
        }
        Arithmetic operator = Arithmetic.of(tokens.take().kind());
        return awaitValue(level + 1, right -> Expression.Calculation.of(left, operator, right));
    }

    private @Nullable Node comparison(Expression left) {
        if (tokens.at(Kind.IS)) {
            throw tokens.error(tokens.peek(), "expected a bare property name before IS");
        }
        Comparison operator = Comparison.of(tokens.peek().kind());
        if (operator != null) {
            tokens.take();
            return awaitValue(SUM, right -> new Predicate.Compare(left, operator, right, false));
        }
        boolean negated = tokens.skip(Kind.NOT);
        if (tokens.skip(Kind.LIKE)) {
            return awaitString(pattern -> {
                Then<Expression> like = escape -> negateIf(negated, Predicate.like(left, pattern, escape));
                return tokens.skip(Kind.ESCAPE) ? awaitString(like) : like.apply(new Constant(""));
            });
        }
        tokens.expect(Kind.IN, "IN or LIKE");
        tokens.expect(Kind.OPEN, "( after IN");
        return awaitItem(left, negated, new ArrayList<>());
    }

    private @Nullable Node awaitItem(Expression left, boolean negated, List<Expression> items) {
        return awaitValue(SUM, item -> {
            items.add(item);
            if (tokens.skip(Kind.COMMA)) {
                return awaitItem(left, negated, items);
            }
            tokens.expect(Kind.CLOSE, "a comma or )");
            return negateIf(negated, new Predicate.In(left, List.copyOf(items)));
        });
    }

    private @Nullable Node operand() {
        Token token = tokens.take();
        return switch (token.kind()) {
            case OPEN -> await(OR, this::closed);
            case NOT -> await(COMPARISON, operand -> Predicate.not(asPredicate(operand)));
            case PLUS, MINUS -> awaitValue(SIGN, operand -> Expression.signed(Arithmetic.of(token.kind()), operand));
            case EXISTS -> exists();
            case NAME -> tokens.skip(Kind.OPEN) ? function(token) : propertyOrNullTest(token);
            case QUOTED_NAME -> propertyOrNullTest(token);
            default -> new Constant(constant(token));
        };
    }

    private Object constant(Token token) {
        return switch (token.kind()) {
            case STRING -> token.text();
            case TRUE -> true;
            case FALSE -> false;
            case NULL -> Values.NULL;
            case INTEGER -> integer(token);
            case DECIMAL -> decimal(token);
            case PARAMETER -> parameter(token);
            default -> throw tokens.error(token, "expected a property, a constant or (");
        };
    }

    private long integer(Token token) {
        try {
            return Long.parseLong(token.text());
        } catch (NumberFormatException tooLarge) {
            throw tokens.error(token, "expected an integer of at most " + Long.MAX_VALUE);
        }
    }

    private double decimal(Token token) {
        double value = Double.parseDouble(token.text());
        if (Double.isInfinite(value)) {
            throw tokens.error(token, "expected a number that fits a double");
        }
        return value;
    }

    private Object parameter(Token token) {
        Object value = parameters.use(token.text());
        if (value == null) {
            throw tokens.error(token, "expected the rule to have a parameter named " + token.text() + ", with the @");
        }
        return value;
    }

    private @Nullable Node function(Token name) {
        return switch (Names.fold(name.text())) {
            case "newid" -> closed(new Expression.NewId());
            case "property", "p" -> awaitValue(SUM, argument -> closed(new Expression.NamedProperty(argument)));
            default -> throw tokens.error(name, "expected one of the functions newid, property and p");
        };
    }

    private Node exists() {
        tokens.expect(Kind.OPEN, "( after EXISTS");
        return closed(new Predicate.Exists(property(tokens.take())));
    }

    private Node propertyOrNullTest(Token first) {
        Expression property = property(first);
        if (!tokens.skip(Kind.IS)) {
            return property;
        }
        boolean negated = tokens.skip(Kind.NOT);
        tokens.expect(Kind.NULL, negated ? "NULL" : "NULL or NOT NULL");
        return negateIf(negated, new Predicate.IsNull(property));
    }

    private Expression property(Token first) {
        PropertyPath path = PropertyPath.read(first, tokens);
        if (path.system()) {
            return path.systemProperty(tokens);
        }
        propertyNames.add(path.name());
        return new Expression.UserProperty(path.name(), propertyNames.size() - 1);
    }

    private Node closed(Node inner) {
        tokens.expect(Kind.CLOSE, ")");
        return inner;
    }

    private static Predicate negateIf(boolean negated, Predicate predicate) {
        return negated ? Predicate.not(predicate) : predicate;
    }

    private Expression asValue(Node node, Token start) {
        if (node instanceof Expression expression) {
            return expression;
        }
        throw tokens.error(start, "expected a value, but this is a condition");
    }

    private Predicate asPredicate(Node node) {
        if (node instanceof Predicate predicate) {
            return predicate;
        }
        String remedy = tokens.peek().text().equalsIgnoreCase("between")
                ? "for a range, write a >= 1 AND a <= 2"
                : "a value alone is not a condition: write flag = TRUE, or 1=1";
        throw tokens.error(tokens.peek(), "expected =, <>, <, <=, >, >=, IN, LIKE or IS; " + remedy);
    }
}
