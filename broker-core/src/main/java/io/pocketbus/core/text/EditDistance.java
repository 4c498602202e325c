package io.pocketbus.core.text;

import java.util.Arrays;

/** How far one spelling is from another, for errors that say what was probably meant. */
public final class EditDistance {
    private EditDistance() {}

    /** Returns the Levenshtein distance: the fewest characters to insert, delete or replace. */
    public static int between(String from, String to) {
        int[] row = new int[to.length() + 1];
        Arrays.setAll(row, j -> j);
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int replace = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
