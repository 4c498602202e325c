package io.pocketbus.core.rules.sql;

/** Names of properties and parameters ignore case, in every locale alike (SQL-4, COR-2). */
public final class Names {
    private Names() {}

    /** The one spelling shared by all names that are equal apart from case. */
    public static String fold(String name) {
        StringBuilder folded = new StringBuilder(name.length());
        for (int i = 0; i < name.length(); i += Character.charCount(name.codePointAt(i))) {
            folded.appendCodePoint(Character.toLowerCase(Character.toUpperCase(name.codePointAt(i))));
        }
        return folded.toString();
    }
}
