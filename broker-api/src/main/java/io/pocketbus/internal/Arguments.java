package io.pocketbus.internal;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The checks that several client methods and options share. */
public final class Arguments {
    private static final int MAX_PREFETCH_COUNT = 50_000;
    private static final int MAX_SESSION_ID_LENGTH = 128;
    /** The most that our clients send as the reason or the description of a dead letter. */
    public static final int MAX_DEAD_LETTER_TEXT = 4096;

    private Arguments() {}

    /** Returns the value if it is at least the minimum. */
    public static int atLeast(String name, int minimum, int value) {
        if (value < minimum) {
            throw new IllegalArgumentException(name + " must be at least " + minimum + ", but was " + value + ".");
        }
        return value;
    }

    /** Returns the value if it is above zero. */
    public static Duration positive(String name, Duration value) {
        if (requireNonNull(value, name).isNegative() || value.isZero()) {
            throw new IllegalArgumentException(name + " must be positive, but was " + value + ".");
        }
        return value;
    }

    /** Returns the value if it is zero or more. */
    public static Duration notNegative(String name, Duration value) {
        if (requireNonNull(value, name).isNegative()) {
            throw new IllegalArgumentException(name + " must not be negative, but was " + value + ".");
        }
        return value;
    }

    /** Returns the value if that many messages may be prefetched. */
    public static int prefetchCount(int value) {
        if (value < 0 || value > MAX_PREFETCH_COUNT) {
            throw new IllegalArgumentException(
                    "prefetchCount must be from 0 to " + MAX_PREFETCH_COUNT + ", but was " + value + ".");
        }
        return value;
    }

    /** Returns the value if a message could carry it as its session id (MSG-3). */
    public static String sessionId(String value) {
        if (requireNonNull(value, "sessionId").length() > MAX_SESSION_ID_LENGTH) {
            throw new IllegalArgumentException("sessionId must be at most " + MAX_SESSION_ID_LENGTH
                    + " characters, but has " + value.length() + ".");
        }
        return value;
    }

    /** Returns the text if it is short enough (SET-3). The limit is that of .NET's client; the broker has none. */
    public static @Nullable String deadLetterText(String name, @Nullable String text) {
        if (text != null && text.length() > MAX_DEAD_LETTER_TEXT) {
            throw new IllegalArgumentException("A dead-letter " + name + " must be at most " + MAX_DEAD_LETTER_TEXT
                    + " characters, but has " + text.length() + ". Shorten it, and log the whole text instead.");
        }
        return text;
    }
}
