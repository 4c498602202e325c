package io.pocketbus.core.rules.sql;

import io.pocketbus.core.rules.sql.Token.Kind;

/** A property as a rule names it: {@code name}, {@code user.name} or {@code sys.name} (SQL-6, SQL-7). */
record PropertyPath(boolean system, Token token) {
    private static final String BRACKETS = "a name with dots goes in brackets: [a.b]";

    /** Reads the rest of the path that starts with {@code first}. */
    static PropertyPath read(Token first, Lexer tokens) {
        requireName(first, tokens);
        if (!tokens.skip(Kind.DOT)) {
            return new PropertyPath(false, first);
        }
        String scope = first.kind() == Kind.NAME ? Names.fold(first.text()) : "";
        if (!scope.equals("sys") && !scope.equals("user")) {
            throw tokens.error(first, "expected the scope sys or user; " + BRACKETS);
        }
        Token name = tokens.take();
        requireName(name, tokens);
        if (tokens.at(Kind.DOT)) {
            throw tokens.error(tokens.peek(), "expected an operator; " + BRACKETS);
        }
        return new PropertyPath(scope.equals("sys"), name);
    }

    private static void requireName(Token token, Lexer tokens) {
        if (token.kind() != Kind.NAME && token.kind() != Kind.QUOTED_NAME) {
            throw tokens.error(token, "expected a property name; one that is a keyword goes in [brackets]");
        }
    }

    String name() {
        return token.text();
    }

    SystemProperty systemProperty(Lexer tokens) {
        SystemProperty property = SystemProperty.named(name());
        if (property != null) {
            return property;
        }
        throw tokens.error(
                token,
                name().equalsIgnoreCase("Subject")
                        ? "expected sys.Label, which is what rules call the subject"
                        : "expected one of " + SystemProperty.list(/* settableOnly= */ false));
    }
}
