package io.pocketbus.core.inspect;

import java.nio.ByteBuffer;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A session at one moment.
 *
 * @param holder a label for the connection that holds it, if one does
 * @param state read-only, and null if it has none
 */
public record SessionView(
        String id,
        int messageCount,
        @Nullable String holder,
        @Nullable Instant lockedUntil,
        @Nullable ByteBuffer state) {}
