package io.pocketbus.amqp.messages;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A described value to write.
 *
 * @param code the numeric descriptor
 * @param value what it describes
 */
public record Described(long code, @Nullable Object value) {
    /** Returns a described list, whose fields may be null. */
    public static Described list(long code, @Nullable Object... fields) {
        return new Described(code, Arrays.asList(fields));
    }
}
