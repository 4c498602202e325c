package io.pocketbus.core.hooks;

import io.pocketbus.spi.Connection;
import io.pocketbus.spi.EntityPath;
import org.jspecify.annotations.Nullable;

/**
 * A call on its way to the engine.
 *
 * @param kind what it asks for
 * @param connection the engine's connection that it goes through
 * @param path the entity that it is for; null for a commit
 * @param inTransaction whether it takes effect only when a transaction commits
 */
public record Call(
        Kind kind, Connection connection, @Nullable EntityPath path, boolean inTransaction) {
    /** The calls that can be intercepted. */
    public enum Kind {
        SEND,
        CANCEL_SCHEDULED,
        RECEIVE,
        PEEK,
        COMPLETE,
        ABANDON,
        DEFER,
        DEAD_LETTER,
        RENEW_LOCK,
        ACCEPT_SESSION,
        SESSION_STATE,
        COMMIT
    }
}
