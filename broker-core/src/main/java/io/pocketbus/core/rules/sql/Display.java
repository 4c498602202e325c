package io.pocketbus.core.rules.sql;

import org.jspecify.annotations.Nullable;

/** Users' text and values as they appear in errors and explanations: short, and on one line. */
public final class Display {
    private static final int MAX_VALUE_LENGTH = 80;

    private Display() {}

    /** A value as a rule would write it. */
    public static String value(@Nullable Object stored) {
        Object value = Values.of(stored);
        String text = value.toString();
        String shown = oneLine(text.length() > MAX_VALUE_LENGTH ? text.substring(0, MAX_VALUE_LENGTH) + "..." : text);
        return value instanceof String ? "'" + shown.replace("'", "''") + "'" : shown;
    }

    /** Replaces each control character and line separator by one space, so that columns keep their place. */
    public static String oneLine(String text) {
        char[] characters = text.toCharArray();
        for (int i = 0; i < characters.length; i++) {
            if (Character.isISOControl(characters[i]) || Character.isWhitespace(characters[i])) {
                characters[i] = ' ';
            }
        }
        return new String(characters);
    }
}
