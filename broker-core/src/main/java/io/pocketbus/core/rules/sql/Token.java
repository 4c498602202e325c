package io.pocketbus.core.rules.sql;

/**
 * One word or symbol of a rule.
 *
 * @param text the content: without quotes or brackets, and with their escapes undone
 * @param start the offset of the first character in the rule's text
 * @param end the offset after the last
 */
record Token(Kind kind, String text, int start, int end) {
    enum Kind {
        NAME,
        QUOTED_NAME,
        PARAMETER,
        STRING,
        INTEGER,
        DECIMAL,
        AND,
        OR,
        NOT,
        IN,
        LIKE,
        ESCAPE,
        IS,
        EXISTS,
        NULL,
        TRUE,
        FALSE,
        SET,
        REMOVE,
        EQUAL,
        NOT_EQUAL,
        LESS,
        LESS_OR_EQUAL,
        GREATER,
        GREATER_OR_EQUAL,
        PLUS,
        MINUS,
        STAR,
        SLASH,
        PERCENT,
        OPEN,
        CLOSE,
        COMMA,
        DOT,
        SEMICOLON,
        END
    }
}
