package io.pocketbus.core.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Writes the format's numbers, texts and times into a buffer that grows. {@link Input} reads them. */
final class Output {
    private static final int INITIAL_BYTES = 4096;
    private static final int LARGEST_KEPT = 4 << 20;

    private byte[] bytes = new byte[INITIAL_BYTES];
    private int size;

    /** Starts again, leaving room in front for a header. */
    void reset(int headerBytes) {
        if (bytes.length > LARGEST_KEPT) {
            bytes = new byte[INITIAL_BYTES];
        }
        size = headerBytes;
    }

    int size() {
        return size;
    }

    ByteBuffer buffer() {
        return ByteBuffer.wrap(bytes, 0, size);
    }

    /** Writes seven bits a byte, lowest first, so that a small number takes one. */
    void number(long value) {
        reserve(10);
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            bytes[size++] = (byte) (rest | 0x80);
        }
        bytes[size++] = (byte) rest;
    }

    /** Moves the sign to the lowest bit, so that a small negative number is short too. */
    void signed(long value) {
        number(value << 1 ^ value >> 63);
    }

    void flag(boolean value) {
        number(value ? 1 : 0);
    }

    void bytes(byte[] value) {
        number(value.length);
        append(value);
    }

    /** UTF-8 would turn half of a surrogate pair into a question mark, and so could merge two ids. */
    void text(@Nullable String value) {
        if (value == null) {
            number(0);
        } else if (isLatin1(value)) {
            number(2L * value.length() + 1);
            append(value.getBytes(ISO_8859_1));
        } else {
            number(2L * value.length() + 2);
            value.chars().forEach(this::number);
        }
    }

    void instant(Instant value) {
        signed(value.getEpochSecond());
        number(value.getNano());
    }

    void duration(Duration value) {
        signed(value.getSeconds());
        number(value.getNano());
    }

    private void append(byte[] value) {
        reserve(value.length);
        System.arraycopy(value, 0, bytes, size, value.length);
        size += value.length;
    }

    private void reserve(int count) {
        if (bytes.length - size < count) {
            bytes = Arrays.copyOf(
                    bytes, Math.addExact(size, Math.max(count + INITIAL_BYTES, Math.min(size, LARGEST_KEPT))));
        }
    }

    private static boolean isLatin1(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 0xFF) {
                return false;
            }
        }
        return true;
    }
}
