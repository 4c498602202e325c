package io.pocketbus.spi;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a delivery ends.
 *
 * @param outcome what happens to the message
 * @param propertiesToModify application properties to add or replace; nobody changes the map afterwards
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

    /** Returns a settlement without a dead-letter reason. */
    public static Settlement of(Outcome outcome, Map<String, ? extends @Nullable Object> propertiesToModify) {
        return new Settlement(outcome, propertiesToModify, null, null);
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
