package io.pocketbus.core.hooks;

import io.pocketbus.spi.Connection;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.Settlement;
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
        SEND("a send"),
        CANCEL_SCHEDULED("a cancellation"),
        RECEIVE("a receive"),
        PEEK("a peek"),
        COMPLETE("a completion"),
        ABANDON("an abandonment"),
        DEFER("a deferral"),
        DEAD_LETTER("a dead-lettering"),
        RENEW_LOCK("a lock renewal"),
        ACCEPT_SESSION("an attempt to accept a session"),
        SESSION_STATE("a use of a session's state"),
        COMMIT("a commit");

        private final String action;

        Kind(String action) {
            this.action = action;
        }

        /** Returns the call in words, such as "a send". */
        String action() {
            return action;
        }

        /** Returns the kind of call that makes a settlement. */
        public static Kind of(Settlement settlement) {
            return switch (settlement.outcome()) {
                case COMPLETE -> COMPLETE;
                case ABANDON -> ABANDON;
                case DEFER -> DEFER;
                case DEAD_LETTER -> DEAD_LETTER;
            };
        }
    }

    /** Tells whether it is for that entity, or for a part of it. Every call concerns null. */
    public boolean concerns(@Nullable EntityPath aim) {
        if (aim == null) {
            return true;
        }
        return path != null
                && aim.name().equalsIgnoreCase(path.name())
                && (aim.subscription() == null || aim.subscription().equalsIgnoreCase(path.subscription()))
                && (aim.subQueue() == null || aim.subQueue() == path.subQueue());
    }
}
