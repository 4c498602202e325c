package io.pocketbus.core.rules.sql;

import io.pocketbus.admin.SqlSyntaxException;
import io.pocketbus.core.rules.sql.Token.Kind;
import java.util.Locale;

/** Reads a rule's text one token at a time, and words the errors that point into it. */
final class Lexer {
    private static final int MAX_LENGTH = 1024; // SQL-29

    private final String text;
    private int position;
    private Token next;

    Lexer(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException(
                    "A SQL filter or action may have at most 1024 characters, but this one has " + text.length()
                            + ". Split it over several rules, or move long values into parameters.");
        }
        this.text = text;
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
        char first = text.charAt(position++);
        if (Character.isLetter(first)) {
            skipRestOfName();
            return token(keywordOrName(text.substring(start, position)), start);
        }
        if (isDigit(first)) {
            return token(restOfNumber(), start);
        }
        return switch (first) {
            case '\'' -> quoted(Kind.STRING, '\'', start);
            case '"' -> quoted(Kind.QUOTED_NAME, '"', start);
            case '[' -> quoted(Kind.QUOTED_NAME, ']', start);
            case '@' -> parameter(start);
            default -> token(symbol(first, start), start);
        };
    }

    private static Kind keywordOrName(String word) {
        return switch (word.toLowerCase(Locale.ROOT)) {
            case "and" -> Kind.AND;
            case "or" -> Kind.OR;
            case "not" -> Kind.NOT;
            case "in" -> Kind.IN;
            case "like" -> Kind.LIKE;
            case "escape" -> Kind.ESCAPE;
            case "is" -> Kind.IS;
            case "exists" -> Kind.EXISTS;
            case "null" -> Kind.NULL;
            case "true" -> Kind.TRUE;
            case "false" -> Kind.FALSE;
            case "set" -> Kind.SET;
            case "remove" -> Kind.REMOVE;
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
                        "expected the word AND, OR or NOT; a name with this character goes in [brackets]");
            default ->
                throw error(
                        start,
                        position,
                        "expected a name, a constant or an operator; a name with this character goes in [brackets]");
        };
    }

    /** A point or an exponent without digits is left for the parser to refuse (SQL-8). */
    private Kind restOfNumber() {
        skipDigitsFrom(position);
        boolean fraction = charAt(position) == '.' && skipDigitsFrom(position + 1);
        boolean signed = charAt(position + 1) == '+' || charAt(position + 1) == '-';
        boolean exponent =
                (charAt(position) == 'e' || charAt(position) == 'E') && skipDigitsFrom(position + (signed ? 2 : 1));
        return fraction || exponent ? Kind.DECIMAL : Kind.INTEGER;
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
        while (Character.isLetterOrDigit(charAt(position)) || charAt(position) == '_') {
            position++;
        }
    }

    private boolean skipDigitsFrom(int from) {
        int end = from;
        while (isDigit(charAt(end))) {
            end++;
        }
        if (end > from) {
            position = end;
        }
        return end > from;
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

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }
}
