package io.pocketbus.core.store;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads what {@link Output} wrote. The bytes have passed their checksum, so anything odd simply throws. */
final class Input {
    private final byte[] bytes;
    private final Texts texts;
    private int position;

    Input(byte[] bytes, Texts texts) {
        this.texts = texts;
        this.bytes = bytes;
    }

    boolean hasMore() {
        return position < bytes.length;
    }

    long number() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes[position++];
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    int count() {
        return Math.toIntExact(number());
    }

    long signed() {
        long value = number();
        return value >>> 1 ^ -(value & 1);
    }

    boolean flag() {
        return number() != 0;
    }

    byte[] bytes() {
        int length = count();
        return Arrays.copyOfRange(bytes, skip(length), position);
    }

    String text() {
        return Objects.requireNonNull(optionalText());
    }

    @Nullable
    String optionalText() {
        long code = number();
        if (code == 0) {
            return null;
        }
        int length = withinRecord((code - 1) / 2);
        if (code % 2 == 1) {
            return texts.of(bytes, skip(length), length);
        }
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) {
            chars[i] = (char) number();
        }
        return new String(chars);
    }

    Instant instant() {
        return Instant.ofEpochSecond(signed(), number());
    }

    Duration duration() {
        return Duration.ofSeconds(signed(), number());
    }

    /** Reads a count, and then that many items. */
    <T> List<T> list(Function<Input, T> item) {
        int count = withinRecord(number());
        List<T> items = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            items.add(item.apply(this));
        }
        return items;
    }

    /** Each item takes a byte or more, so a larger count is damage, and must not decide how much is allocated. */
    private int withinRecord(long count) {
        return (int) Objects.checkIndex(count, bytes.length - position + 1L);
    }

    private int skip(int length) {
        int start = Objects.checkFromIndexSize(position, length, bytes.length);
        position += length;
        return start;
    }
}
