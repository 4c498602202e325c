package io.pocketbus.core.rules.sql;

import io.pocketbus.admin.SqlSyntaxException;
import io.pocketbus.core.rules.sql.Token.Kind;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a rule or a selector one token at a time, and words the errors that point into it. */
final class Lexer {
    /** Azure's limit (SQL-29). */
    private static final int MAX_LENGTH = 1024;

    /** Group 1 is an integer. A point or an exponent without digits is left for the parser to refuse (SQL-8). */
    private static final Pattern RULE_NUMBER =
            Pattern.compile("(\\d++(?!\\.\\d|[eE][+-]?\\d))|\\d+(?:\\.\\d+)?(?:[eE][+-]?\\d+)?");

    /** JMS writes numbers as Java does. Group 1 is an integer. */
    private static final Pattern JAVA_NUMBER = Pattern.compile(
            "(0[xX]\\p{XDigit}+[lL]?|\\d++(?![.eEfFdD])[lL]?)|(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][+-]?\\d+)?[fFdD]?");

    /** The two languages differ in how names and numbers are written, and in their keywords. */
    enum Language {
        RULE,
        SELECTOR
    }

    private final String text;
    private final boolean selector;
    private final Matcher number;
    private int position;
    private Token next;

    Lexer(String text, Language language) {
        selector = language == Language.SELECTOR;
        if (text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException((selector ? "A message selector" : "A SQL filter or action")
                    + " may have at most 1024 characters, but this one has " + text.length()
                    + (selector
                            ? ". Shorten it."
                            : ". Split it over several rules, or move long values into parameters."));
        }
        this.text = text;
        this.number = (selector ? JAVA_NUMBER : RULE_NUMBER).matcher(text);
        this.next = read();
    }

    Token peek() {
        return next;
    }

    boolean at(Kind kind) {
        return next.kind() == kind;
    }

    Token take() {
        Token taken = next;
        next = read();
        return taken;
    }

    /** Takes the next token only if it is of this kind. */
    boolean skip(Kind kind) {
        boolean found = at(kind);
        if (found) {
            take();
        }
        return found;
    }

    Token expect(Kind kind, String expected) {
        if (!at(kind)) {
            throw error(next, "expected " + expected);
        }
        return take();
    }

    IllegalArgumentException error(Token token, String details) {
        return error(token.start(), token.end(), details);
    }

    /** Azure's wording (SQL-27), followed by the offending line and a caret. */
    private IllegalArgumentException error(int start, int end, String details) {
        int lineStart = text.lastIndexOf('\n', start - 1) + 1;
        int lineEnd = text.indexOf('\n', start);
        long line = 1 + text.chars().limit(start).filter(c -> c == '\n').count();
        int column = start - lineStart;
        String token = start == end ? "<EOF>" : text.substring(start, end);
        return new SqlSyntaxException(
                start,
                "There was an error parsing the SQL expression. [Token line=" + line
                        + ", column=" + column + ", Token in error= " + Display.oneLine(token)
                        + ", Additional details= " + Display.oneLine(details) + "]\n"
                        + Display.oneLine(text.substring(lineStart, lineEnd < 0 ? text.length() : lineEnd)) + "\n"
                        + " ".repeat(column) + "^");
    }

    private Token read() {
        while (Character.isWhitespace(charAt(position))) {
            position++;
        }
        int start = position;
        if (start == text.length()) {
            return new Token(Kind.END, "", start, start);
        }
        if (number.region(start, text.length()).lookingAt()) {
            position = number.end();
            return token(number.group(1) != null ? Kind.INTEGER : Kind.DECIMAL, start);
        }
        char first = text.charAt(position++);
        if (selector ? Character.isJavaIdentifierStart(first) : Character.isLetter(first)) {
            skipRestOfName();
            return token(keywordOrName(start), start);
        }
        if (selector && first == '[') {
            throw error(start, position, "expected a name; one with other characters goes in " + quotes());
        }

        return switch (first) {
            case '\'' -> quoted(Kind.STRING, '\'', start);
            case '"' -> quoted(Kind.QUOTED_NAME, '"', start);
            case '[' -> quoted(Kind.QUOTED_NAME, ']', start);
            case '@' -> parameter(start);
            default -> token(symbol(first, start), start);
        };
    }

    private Kind keywordOrName(int start) {
        String word = text.substring(start, position).toLowerCase(Locale.ROOT);
        if (selector && word.equals("between")) {
            throw error(
                    start, position, "expected a >= 1 AND a <= 2; Service Bus does not support BETWEEN in a selector");
        }
        return switch (word) {
            case "and" -> Kind.AND;
            case "or" -> Kind.OR;
            case "not" -> Kind.NOT;
            case "in" -> Kind.IN;
            case "like" -> Kind.LIKE;
            case "escape" -> Kind.ESCAPE;
            case "is" -> Kind.IS;
            case "exists" -> selector ? Kind.NAME : Kind.EXISTS;
            case "null" -> Kind.NULL;
            case "true" -> Kind.TRUE;
            case "false" -> Kind.FALSE;
            case "set" -> selector ? Kind.NAME : Kind.SET;
            case "remove" -> selector ? Kind.NAME : Kind.REMOVE;
            default -> Kind.NAME;
        };
    }

    private Kind symbol(char first, int start) {
        if (first == '!' && skipChar('=')) {
            return Kind.NOT_EQUAL;
        }
        if (first == '=' && skipChar('=')) {
            throw error(start, position, "expected a single =");
        }
        return switch (first) {
            case '=' -> Kind.EQUAL;
            case '<' -> skipChar('=') ? Kind.LESS_OR_EQUAL : skipChar('>') ? Kind.NOT_EQUAL : Kind.LESS;
            case '>' -> skipChar('=') ? Kind.GREATER_OR_EQUAL : Kind.GREATER;
            case '+' -> Kind.PLUS;
            case '-' -> Kind.MINUS;
            case '*' -> Kind.STAR;
            case '/' -> Kind.SLASH;
            case '%' -> Kind.PERCENT;
            case '(' -> Kind.OPEN;
            case ')' -> Kind.CLOSE;
            case ',' -> Kind.COMMA;
            case '.' -> Kind.DOT;
            case ';' -> Kind.SEMICOLON;
            case '&', '|', '!' ->
                throw error(
                        start,
                        position,
                        "expected the word AND, OR or NOT; a name with this character goes in " + quotes());
            default ->
                throw error(
                        start,
                        position,
                        "expected a name, a constant or an operator; a name with this character goes in " + quotes());
        };
    }

    private Token parameter(int start) {
        if (!Character.isLetter(charAt(position))) {
            throw error(start, position, "expected a parameter name after @");
        }
        skipRestOfName();
        return token(Kind.PARAMETER, start);
    }

    /** Inside strings and quoted names alike, the closing character stands for itself when doubled. */
    private Token quoted(Kind kind, char closing, int start) {
        StringBuilder content = new StringBuilder();
        while (position < text.length()) {
            char c = text.charAt(position++);
            if (c == closing && !skipChar(closing)) {
                return new Token(kind, content.toString(), start, position);
            }
            content.append(c);
        }
        throw error(start, position, "expected a closing " + closing);
    }

    private void skipRestOfName() {
        while (continuesName(charAt(position))) {
            position++;
        }
    }

    private boolean continuesName(char c) {
        return Character.isLetterOrDigit(c) || c == '_' || (selector && Character.isJavaIdentifierStart(c));
    }

    private String quotes() {
        return selector ? "\"double quotes\"" : "[brackets]";
    }

    private boolean skipChar(char c) {
        boolean found = charAt(position) == c;
        if (found) {
            position++;
        }
        return found;
    }

    private char charAt(int index) {
        return index < text.length() ? text.charAt(index) : '\0';
    }

    private Token token(Kind kind, int start) {
        return new Token(kind, text.substring(start, position), start, position);
    }
}
