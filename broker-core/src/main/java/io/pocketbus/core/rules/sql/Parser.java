package io.pocketbus.core.rules.sql;

import io.pocketbus.core.rules.sql.Expression.Calculation;
import io.pocketbus.core.rules.sql.Expression.Constant;
import io.pocketbus.core.rules.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;

/**
 * The grammar that rules and JMS selectors share, with one method for each line. Each line binds more tightly than the
 * one before it (SQL-1). Subclasses give the last three, in which the languages differ.
 *
 * <pre>
 * or         = and {OR and}
 * and        = not {AND not}
 * not        = NOT not | comparison
 * comparison = sum [("=" | "&lt;&gt;" | "!=" | "&lt;" | "&lt;=" | "&gt;" | "&gt;=") sum | [NOT] (in | like)]
 * in         = IN "(" sum {"," sum} ")"
 * sum        = product {("+" | "-") product}
 * product    = signed {("*" | "/" | "%") signed}
 * signed     = ("+" | "-") signed | primary
 * primary    = "(" or ")" | constant | named
 * nullTest   = property [IS [NOT] NULL]
 * like, constant, named
 * </pre>
 *
 * <p>A parenthesis may open a condition or a value. So most lines give a {@link Node}, and each operator checks that its
 * operands are of the kind it needs (SQL-2: a value is not a condition).
 */
abstract class Parser {
    /** Parsing and evaluating both recurse, so the depth of a text must be bounded. */
    private static final int MAX_NESTING = 128;

    final Lexer tokens;
    private int nesting;

    Parser(String text, Lexer.Language language) {
        tokens = new Lexer(text, language);
    }

    /** Parses the rest of a {@code LIKE}, whose keyword is next. */
    abstract Predicate like(Expression operand);

    /** Parses what starts with a name, or with a keyword that only this language has. */
    abstract Node named();

    /** Gives the value of a token that only this language has as a constant, or refuses the token. */
    abstract Object constant(Token token);

    /** Takes a value that stands where a condition is due, or refuses it. */
    abstract Predicate valueAsCondition(Expression value);

    /** Lets a language change what comparing does. */
    Predicate comparing(Predicate comparison) {
        return comparison;
    }

    final Node or() {
        Node first = and();
        if (!tokens.at(Kind.OR)) {
            return first;
        }
        List<Predicate> terms = new ArrayList<>(List.of(asCondition(first)));
        while (tokens.skip(Kind.OR)) {
            terms.add(asCondition(and()));
        }
        return Predicate.Junction.or(terms);
    }

    private Node and() {
        Node first = not();
        if (!tokens.at(Kind.AND)) {
            return first;
        }
        List<Predicate> terms = new ArrayList<>(List.of(asCondition(first)));
        while (tokens.skip(Kind.AND)) {
            terms.add(asCondition(not()));
        }
        return Predicate.Junction.and(terms);
    }

    private Node not() {
        if (!tokens.skip(Kind.NOT)) {
            return comparison();
        }
        descend();
        return ascend(asCondition(not()).negated());
    }

    private Node comparison() {
        Node first = sum();
        if (!atComparison()) {
            return first;
        }
        Expression left = leftOperand(first);
        if (tokens.at(Kind.IS)) {
            throw tokens.error(tokens.peek(), "expected a bare property name before IS");
        }
        Predicate result;
        Comparison operator = Comparison.of(tokens.peek().kind());
        if (operator != null) {
            tokens.take();
            result = comparing(new Predicate.Compare(left, operator, value()));
        } else {
            boolean negated = tokens.skip(Kind.NOT);
            result = negateIf(negated, tokens.at(Kind.LIKE) ? like(left) : in(left));
        }
        if (atComparison()) {
            throw afterCondition();
        }
        return result;
    }

    private Predicate in(Expression operand) {
        tokens.expect(Kind.IN, "IN or LIKE");
        tokens.expect(Kind.OPEN, "( after IN");
        descend();
        List<Expression> items = new ArrayList<>();
        do {
            items.add(value());
        } while (tokens.skip(Kind.COMMA));
        tokens.expect(Kind.CLOSE, "a comma or )");
        return ascend(comparing(new Predicate.In(operand, List.copyOf(items))));
    }

    private Node sum() {
        Node node = product();
        while (tokens.at(Kind.PLUS) || tokens.at(Kind.MINUS)) {
            Expression left = leftOperand(node);
            Arithmetic operator = Arithmetic.of(tokens.take().kind());
            node = Calculation.of(left, operator, asValue(tokens.peek(), product()));
        }
        return node;
    }

    private Node product() {
        Node node = signed();
        while (tokens.at(Kind.STAR) || tokens.at(Kind.SLASH) || tokens.at(Kind.PERCENT)) {
            Expression left = leftOperand(node);
            Arithmetic operator = Arithmetic.of(tokens.take().kind());
            node = Calculation.of(left, operator, asValue(tokens.peek(), signed()));
        }
        return node;
    }

    private Node signed() {
        if (!tokens.at(Kind.PLUS) && !tokens.at(Kind.MINUS)) {
            return primary();
        }
        Arithmetic sign = Arithmetic.of(tokens.take().kind());
        descend();
        return ascend(Expression.signed(sign, asValue(tokens.peek(), signed())));
    }

    private Node primary() {
        if (tokens.skip(Kind.OPEN)) {
            descend();
            return ascend(closed(or()));
        }
        if (tokens.at(Kind.NAME) || tokens.at(Kind.QUOTED_NAME) || tokens.at(Kind.EXISTS)) {
            return named();
        }
        Token token = tokens.take();
        return new Constant(
                switch (token.kind()) {
                    case STRING -> token.text();
                    case TRUE -> true;
                    case FALSE -> false;
                    case DECIMAL -> decimal(token);
                    default -> constant(token);
                });
    }

    final Node nullTest(Expression property) {
        if (!tokens.skip(Kind.IS)) {
            return property;
        }
        boolean negated = tokens.skip(Kind.NOT);
        tokens.expect(Kind.NULL, negated ? "NULL" : "NULL or NOT NULL");
        return negateIf(negated, new Predicate.IsNull(property));
    }

    /** Parses a {@code sum} that must be a value. */
    final Expression value() {
        return asValue(tokens.peek(), sum());
    }

    final Predicate asCondition(Node node) {
        return node instanceof Expression value ? valueAsCondition(value) : (Predicate) node;
    }

    /** Takes the node that was parsed from {@code start} on as a value. */
    final Expression asValue(Token start, Node node) {
        if (node instanceof Expression value) {
            return value;
        }
        throw tokens.error(start, "expected a value, but this is a condition");
    }

    final <T extends Node> T closed(T inner) {
        tokens.expect(Kind.CLOSE, ")");
        return inner;
    }

    final void descend() {
        if (++nesting > MAX_NESTING) {
            throw tokens.error(tokens.peek(), "expected at most " + MAX_NESTING + " levels of nesting");
        }
    }

    final <T extends Node> T ascend(T inner) {
        nesting--;
        return inner;
    }

    final IllegalArgumentException notAnOperand(Token token) {
        return tokens.error(token, "expected a property, a constant or (");
    }

    final IllegalArgumentException integerTooLarge(Token token) {
        return tokens.error(token, "expected an integer of at most " + Long.MAX_VALUE);
    }

    private double decimal(Token token) {
        double value = Double.parseDouble(token.text());
        if (Double.isInfinite(value)) {
            throw tokens.error(token, "expected a number that fits a double");
        }
        return value;
    }

    private boolean atComparison() {
        return switch (tokens.peek().kind()) {
            case IN, LIKE, NOT, IS -> true;
            default -> Comparison.of(tokens.peek().kind()) != null;
        };
    }

    private Expression leftOperand(Node node) {
        if (node instanceof Expression value) {
            return value;
        }
        throw afterCondition();
    }

    private IllegalArgumentException afterCondition() {
        return tokens.error(tokens.peek(), "expected AND or OR after a condition");
    }

    private static Predicate negateIf(boolean negated, Predicate predicate) {
        return negated ? predicate.negated() : predicate;
    }
}
