package io.pocketbus.core.rules.sql;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * A compiled {@code LIKE} pattern (SQL-24, SQL-25).
 *
 * <p>The pattern is cut at each {@code %} into pieces of fixed length. The first must start the value and the last must
 * end it. Each one between takes the leftmost place it fits, which leaves the most room for the rest, so no choice is
 * ever revisited. No wildcard matches a line feed.
 */
final class LikePattern {
    private final Piece first;

    /** Each of these follows a {@code %}. */
    private final Piece[] rest;

    private LikePattern(List<Piece> pieces) {
        this.first = pieces.get(0);
        this.rest = pieces.subList(1, pieces.size()).toArray(new Piece[0]);
    }

    static LikePattern compile(Object patternValue, Object escapeValue) {
        String pattern = Values.requireString(patternValue, "A LIKE pattern");
        String escape = Values.requireString(escapeValue, "An ESCAPE character");
        List<Piece> pieces = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        BitSet wildcards = new BitSet();
        boolean escaped = false;
        for (int i = 0; i < pattern.length(); i++) {
            char c = pattern.charAt(i);
            if (escaped) {
                text.append(c);
                escaped = false;
            } else if (!escape.isEmpty() && c == escape.charAt(0)) {
                escaped = true;
            } else if (c == '%') {
                pieces.add(new Piece(text.toString(), wildcards));
                text.setLength(0);
                wildcards = new BitSet();
            } else {
                wildcards.set(text.length(), c == '_');
                text.append(c);
            }
        }
        pieces.add(new Piece(text.toString(), wildcards));
        return new LikePattern(pieces);
    }

    Truth test(Object value) {
        if (value == Values.UNKNOWN) {
            return Truth.UNKNOWN;
        }
        return Truth.of(value != Values.NULL && matches(value instanceof String text ? text : Text.of(value)));
    }

    private boolean matches(String value) {
        if (!first.fitsAt(value, 0)) {
            return false;
        }
        int position = first.length();
        for (int i = 0; i < rest.length; i++) {
            Piece piece = rest[i];
            int start = i == rest.length - 1 ? piece.findAtEnd(value) : piece.find(value, position);
            if (start < position || hasLineFeed(value, position, start)) {
                return false;
            }
            position = start + piece.length();
        }
        return position == value.length();
    }

    private static boolean hasLineFeed(String value, int from, int to) {
        for (int i = from; i < to; i++) {
            if (value.charAt(i) == '\n') {
                return true;
            }
        }
        return false;
    }

    /** Text without a {@code %}, in which the marked positions are an unescaped {@code _}. */
    private record Piece(String text, BitSet wildcards) {
        int length() {
            return text.length();
        }

        /** The leftmost position from {@code from} on where the piece fits, or -1. */
        int find(String value, int from) {
            if (wildcards.isEmpty()) {
                return value.indexOf(text, from);
            }
            for (int start = from; start <= value.length() - length(); start++) {
                if (fitsAt(value, start)) {
                    return start;
                }
            }
            return -1;
        }

        int findAtEnd(String value) {
            int start = value.length() - length();
            return start >= 0 && fitsAt(value, start) ? start : -1;
        }

        boolean fitsAt(String value, int start) {
            return wildcards.isEmpty() ? value.startsWith(text, start) : fitsWithWildcardsAt(value, start);
        }

        private boolean fitsWithWildcardsAt(String value, int start) {
            if (start > value.length() - length()) {
                return false;
            }
            for (int i = 0; i < text.length(); i++) {
                char c = value.charAt(start + i);
                if (c != text.charAt(i) && (c == '\n' || !wildcards.get(i))) {
                    return false;
                }
            }
            return true;
        }
    }
}
