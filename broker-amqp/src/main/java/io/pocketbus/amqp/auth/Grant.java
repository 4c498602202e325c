package io.pocketbus.amqp.auth;

import java.time.Instant;

/** What an accepted token allows: the entities at or below one path, until it expires. */
public final class Grant {
    static final Instant NEVER = Instant.ofEpochSecond(253_402_300_799L);
    static final Grant EVERYTHING = new Grant("", NEVER);

    private final String scope;
    private final Instant expiresAt;

    Grant(String scope, Instant expiresAt) {
        this.scope = scope;
        this.expiresAt = expiresAt;
    }

    /** Returns whether the token is for this path, such as {@code events/subscriptions/audit}, or one above it. */
    public boolean covers(String entityPath) {
        int length = scope.length();
        return length == 0
                || (entityPath.regionMatches(true, 0, scope, 0, length)
                        && (entityPath.length() == length || entityPath.charAt(length) == '/'));
    }

    /** Returns when the token expires, on the real clock. */
    public Instant expiresAt() {
        return expiresAt;
    }
}
