package io.pocketbus.core.rules.sql;

/** The result of a condition. Only {@link #TRUE} selects a message (SQL-13). */
enum Truth {
    TRUE,
    FALSE,
    UNKNOWN;

    static Truth of(boolean value) {
        return value ? TRUE : FALSE;
    }

    Truth not() {
        return this == UNKNOWN ? UNKNOWN : of(this == FALSE);
    }
}
