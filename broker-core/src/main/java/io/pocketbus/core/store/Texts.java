package io.pocketbus.core.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import org.jspecify.annotations.Nullable;

/**
 * Makes strings of Latin-1 bytes, and reuses short ones that it has made lately. A sender's messages share their property
 * names and many values; without this, a backlog would take half as much heap again after it had been read back.
 */
final class Texts {
    private static final int LONGEST_REUSED = 32;

    private final @Nullable String[] recent = new String[4096];

    String of(byte[] bytes, int offset, int length) {
        if (length > LONGEST_REUSED) {
            return new String(bytes, offset, length, ISO_8859_1);
        }
        int hash = 0;
        for (int i = 0; i < length; i++) {
            hash = 31 * hash + bytes[offset + i];
        }
        int slot = Math.floorMod(hash, recent.length);
        String text = recent[slot];
        if (text == null || text.length() != length || !spells(bytes, offset, text)) {
            text = new String(bytes, offset, length, ISO_8859_1);
            recent[slot] = text;
        }
        return text;
    }

    private static boolean spells(byte[] bytes, int offset, String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) != (bytes[offset + i] & 0xFF)) {
                return false;
            }
        }
        return true;
    }
}
