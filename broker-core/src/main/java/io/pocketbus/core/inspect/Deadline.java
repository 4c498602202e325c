package io.pocketbus.core.inspect;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Something that happens at its time, unless a client acts first. */
public record Deadline(
        Instant time,
        Kind kind,
        String entityPath,
        @Nullable String messageId,
        @Nullable String sessionId) {
    /** What happens. */
    public enum Kind {
        LOCK_EXPIRY,
        SESSION_LOCK_EXPIRY,
        SCHEDULED_MESSAGE,
        MESSAGE_EXPIRY,
        IDLE_DELETION
    }
}
