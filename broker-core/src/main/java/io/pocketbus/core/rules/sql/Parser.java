package io.pocketbus.core.rules.sql;

import io.pocketbus.core.rules.sql.Expression.Constant;
import io.pocketbus.core.rules.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Builds predicates and expressions by precedence climbing (SQL-1).
 *
 * <p>An opening parenthesis may start either, so both are parsed as a {@link Node}, and each operator checks that it
 * got the kind it needs (SQL-2). A run of operators becomes one node, so only nesting uses stack, and that is limited.
 */
final class Parser {
    private static final int MAX_NESTING = 128;

    private static final int NO_OPERATOR = 0;
    private static final int OR = 1;
    private static final int AND = 2;
    private static final int COMPARISON = 3;
    private static final int SUM = 4;
    private static final int PRODUCT = 5;
    private static final int SIGN = 6;

    private final Lexer tokens;
    private final Parameters parameters;
    private final List<String> propertyNames = new ArrayList<>();
    private int nesting;

    Parser(Lexer tokens, Map<String, Object> parameters) {
        this.tokens = tokens;
        this.parameters = new Parameters(parameters);
    }

    /** Parses the whole text as a filter. */
    Predicate filter() {
        Predicate filter = asPredicate(parse(OR));
        finish("AND, OR or the end of the filter");
        return filter;
    }

    Expression value() {
        return value(OR);
    }

    void finish(String expected) {
        tokens.expect(Kind.END, expected);
        parameters.requireAllUsed();
    }

    /** The user properties named so far, by {@link Expression.UserProperty#index()}. */
    List<String> propertyNames() {
        return List.copyOf(propertyNames);
    }

    /** Parses an operand and all operators after it that bind at least as tightly as {@code loosest}. */
    private Node parse(int loosest) {
        Token start = tokens.peek();
        if (nesting++ > MAX_NESTING) {
            throw tokens.error(start, "expected at most " + MAX_NESTING + " levels of nesting");
        }
        Node node = operand();
        for (int level = precedence(); level >= loosest; level = precedence()) {
            node = switch (level) {
                case OR, AND -> junction(asPredicate(node), level);
                case COMPARISON -> comparison(asValue(node, start));
                default -> calculation(asValue(node, start), level);
            };
        }
        nesting--;
        return node;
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

    private Predicate junction(Predicate first, int level) {
        List<Predicate> terms = new ArrayList<>(List.of(first));
        while (precedence() == level) {
            tokens.take();
            terms.add(asPredicate(parse(level + 1)));
        }
        return level == OR ? Predicate.Junction.or(terms) : Predicate.Junction.and(terms);
    }

    private Predicate comparison(Expression left) {
        if (tokens.skip(Kind.NOT)) {
            return new Predicate.Not(inOrLike(left));
        }
        if (tokens.at(Kind.IS)) {
            throw tokens.error(tokens.peek(), "expected a bare property name before IS");
        }
        Comparison operator = Comparison.of(tokens.peek().kind());
        if (operator == null) {
            return inOrLike(left);
        }
        tokens.take();
        return new Predicate.Compare(left, operator, value(SUM));
    }

    private Predicate inOrLike(Expression left) {
        if (tokens.skip(Kind.LIKE)) {
            Expression pattern = string();
            return Predicate.like(left, pattern, tokens.skip(Kind.ESCAPE) ? string() : new Constant(""));
        }
        tokens.expect(Kind.IN, "IN or LIKE");
        tokens.expect(Kind.OPEN, "( after IN");
        List<Expression> items = new ArrayList<>();
        do {
            items.add(value(SUM));
        } while (tokens.skip(Kind.COMMA));
        tokens.expect(Kind.CLOSE, "a comma or )");
        return new Predicate.In(left, List.copyOf(items));
    }

    private Expression calculation(Expression first, int level) {
        List<Expression.Step> steps = new ArrayList<>();
        while (precedence() == level) {
            steps.add(new Expression.Step(Arithmetic.of(tokens.take().kind()), value(level + 1)));
        }
        return new Expression.Calculation(first, List.copyOf(steps));
    }

    private Node operand() {
        Token token = tokens.take();
        return switch (token.kind()) {
            case OPEN -> closed(parse(OR));
            case NOT -> new Predicate.Not(asPredicate(parse(COMPARISON)));
            case PLUS, MINUS -> Expression.signed(Arithmetic.of(token.kind()), value(SIGN));
            case EXISTS -> exists();
            case NAME -> tokens.at(Kind.OPEN) ? function(token) : propertyOrNullTest(token);
            case QUOTED_NAME -> propertyOrNullTest(token);
            default -> new Constant(constant(token));
        };
    }

    private Object constant(Token token) {
        return switch (token.kind()) {
            case STRING -> token.text();
            case TRUE -> Boolean.TRUE;
            case FALSE -> Boolean.FALSE;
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

    private Node function(Token name) {
        tokens.take();
        return closed(
                switch (Names.fold(name.text())) {
                    case "newid" -> new Expression.NewId();
                    case "property", "p" -> new Expression.NamedProperty(value(SUM));
                    default -> throw tokens.error(name, "expected one of the functions newid, property and p");
                });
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
        Predicate isNull = new Predicate.IsNull(property);
        return negated ? new Predicate.Not(isNull) : isNull;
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

    private Expression string() {
        Token start = tokens.peek();
        Expression expression = value(SUM);
        if (expression instanceof Constant constant && !(constant.value() instanceof String)) {
            throw tokens.error(start, "expected a string");
        }
        return expression;
    }

    private Expression value(int loosest) {
        Token start = tokens.peek();
        return asValue(parse(loosest), start);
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
