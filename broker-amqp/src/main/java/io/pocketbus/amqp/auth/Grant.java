package io.pocketbus.amqp.auth;

import io.pocketbus.ServiceBusAuthorizationException;
import io.pocketbus.admin.AuthorizationRule.Right;
import java.time.Instant;
import java.util.Locale;
import java.util.Set;

/**
 * What an accepted credential allows.
 *
 * @param scope the path at or below which it holds; empty for the whole namespace
 * @param rights what may be done there
 * @param expiresAt when it ends, on the real clock
 */
public record Grant(String scope, Set<Right> rights, Instant expiresAt) {
    static final Instant NEVER = Instant.ofEpochSecond(253_402_300_799L);
    static final Grant EVERYTHING = new Grant("", Set.of(Right.MANAGE), NEVER);

    /** Returns whether the credential is for this path, such as {@code events/subscriptions/audit}, or one above it. */
    public boolean covers(String entityPath) {
        int length = scope.length();
        return length == 0
                || (entityPath.regionMatches(true, 0, scope, 0, length)
                        && (entityPath.length() == length || entityPath.charAt(length) == '/'));
    }

    /** Returns whether it has the right. Managing includes sending and listening. */
    public boolean allows(Right right) {
        return rights.contains(right) || rights.contains(Right.MANAGE);
    }

    /** Returns the refusal for a credential that lacks a right. It leads with Azure's sentence, which code matches on. */
    public static ServiceBusAuthorizationException lacking(Right right, String path) {
        String claim = right.name().charAt(0) + right.name().substring(1).toLowerCase(Locale.ROOT);
        return new ServiceBusAuthorizationException("Unauthorized access. '" + claim + "' claim(s) are required to"
                + " perform this operation. Resource: '" + path + "'. Use a key or token that has this right.");
    }

    boolean isLive() {
        return expiresAt.equals(NEVER) || expiresAt.isAfter(Instant.now());
    }
}
