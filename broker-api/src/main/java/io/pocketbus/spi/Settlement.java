package io.pocketbus.spi;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a delivery ends.
 *
 * @param outcome what happens to the message
 * @param propertiesToModify application properties to add or replace (SET-4); nobody changes the map afterwards
 * @param deadLetterReason why the message is dead-lettered, if it is
 * @param deadLetterDescription more about that reason
 */
public record Settlement(
        Outcome outcome,
        Map<String, ? extends @Nullable Object> propertiesToModify,
        @Nullable String deadLetterReason,
        @Nullable String deadLetterDescription) {
    /** Removes the message. */
    public static final Settlement COMPLETE = of(Outcome.COMPLETE, Map.of());

    private static final int MAX_TEXT_LENGTH = 4096;

    /** Checks the length of the reason and description (SET-3). */
    public Settlement {
        checkLength("reason", deadLetterReason);
        checkLength("description", deadLetterDescription);
    }

    /** Returns a settlement without a dead-letter reason. */
    public static Settlement of(Outcome outcome, Map<String, ? extends @Nullable Object> propertiesToModify) {
        return new Settlement(outcome, propertiesToModify, null, null);
    }

    private static void checkLength(String name, @Nullable String text) {
        if (text != null && text.length() > MAX_TEXT_LENGTH) {
            throw new IllegalArgumentException("A dead-letter " + name + " must be at most " + MAX_TEXT_LENGTH
                    + " characters, but has " + text.length() + ". Shorten it, and log the whole text instead.");
        }
    }

    /** The four ways to settle a message. */
    public enum Outcome {
        /** It is removed. */
        COMPLETE,
        /** It is unlocked for another try. */
        ABANDON,
        /** It is set aside until it is asked for by number. */
        DEFER,
        /** It moves to the dead-letter queue. */
        DEAD_LETTER
    }
}
