package io.pocketbus.core.rules.sql;

import io.pocketbus.core.rules.sql.Expression.Constant;
import io.pocketbus.core.rules.sql.Token.Kind;
import java.util.Set;

/**
 * The lines of the grammar that only JMS message selectors have. The rest are in {@link Parser}. JMS also has {@code
 * LIKE} and {@code BETWEEN}, but Service Bus does not support them, so they are refused.
 *
 * <pre>
 * selector = [or]
 * constant = string | integer | decimal | TRUE | FALSE | NULL
 * named    = nullTest
 * </pre>
 */
final class SelectorParser extends Parser {
    private static final Constant TRUE = new Constant(true);

    /** Taken for application properties, these would be accepted and then never match. */
    private static final Set<String> UNSELECTABLE = Set.of(
            "JMSDestination", "JMSReplyTo", "JMSExpiration", "JMSRedelivered", "JMSDeliveryTime", "JMSXDeliveryCount");

    SelectorParser(String text) {
        super(text, Lexer.Language.SELECTOR);
    }

    /** An empty selector selects every message. */
    Predicate selector() {
        Predicate selector = asCondition(tokens.at(Kind.END) ? TRUE : or());
        tokens.expect(Kind.END, "an operator or the end of the selector");
        return selector;
    }

    @Override
    Predicate like(Expression operand) {
        throw tokens.error(tokens.peek(), "expected = or IN; Service Bus does not support LIKE in a selector");
    }

    /** In JMS, null is unknown: it does not equal itself, as it does in a rule. */
    @Override
    Object constant(Token token) {
        return switch (token.kind()) {
            case NULL -> Values.UNKNOWN;
            case INTEGER -> integer(token);
            default -> throw notAnOperand(token);
        };
    }

    @Override
    Node named() {
        Token name = tokens.take();
        if (UNSELECTABLE.contains(name.text())) {
            throw tokens.error(name, "expected a property, or one of the headers " + JmsNames.HEADERS);
        }
        return nullTest(JmsNames.reader(name.text()));
    }

    /** In JMS, a boolean property or constant is a condition by itself. */
    @Override
    Predicate valueAsCondition(Expression value) {
        boolean mayBeBoolean = value instanceof Constant constant
                ? constant.value() instanceof Boolean
                : !(value instanceof Expression.Calculation || value instanceof Expression.Signed);
        if (!mayBeBoolean) {
            throw tokens.error(tokens.peek(), "expected =, <>, <, <=, >, >=, IN or IS");
        }
        return comparing(new Predicate.Compare(value, Comparison.EQUAL, TRUE));
    }

    /** In JMS, comparing unlike types is false, where a rule fails. */
    @Override
    Predicate comparing(Predicate comparison) {
        return new Predicate.FalseOnFailure(comparison);
    }

    /** Integers are written as in Java: 42, 42L, 0x2A or 052. */
    private long integer(Token token) {
        String digits = token.text().replaceFirst("[lL]$", "");
        try {
            return Long.decode(digits);
        } catch (NumberFormatException e) {
            throw digits.matches("0[0-9]*[89][0-9]*")
                    ? tokens.error(token, "expected an octal number after the leading 0")
                    : integerTooLarge(token);
        }
    }
}
