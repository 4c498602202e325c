package io.pocketbus.amqp.auth;

import io.pocketbus.ServiceBusAuthorizationException;
import io.pocketbus.admin.AuthorizationRule.Right;
import java.time.Instant;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What an accepted credential allows.
 *
 * @param owner the queue or topic whose own key this is; empty for a credential of the namespace
 * @param scope the path at or below which it holds; empty for the whole namespace
 * @param rights what may be done there
 * @param expiresAt when it ends, on the real clock
 */
public record Grant(String owner, String scope, Set<Right> rights, Instant expiresAt) {
    static final Instant NEVER = Instant.ofEpochSecond(253_402_300_799L);
    static final Grant EVERYTHING = new Grant("", "", Set.of(Right.MANAGE), NEVER);

    /** What may follow an entity's name in a path to a part of it. Anything else makes it another entity's name. */
    private static final Pattern PART = Pattern.compile("(/\\$.*|/subscriptions(/.*)?)?", Pattern.CASE_INSENSITIVE);

    /** Returns whether the credential holds for this path, such as {@code events/subscriptions/audit}. */
    public boolean covers(String entityPath) {
        return covers(entityPath, entityPath);
    }

    /** Returns whether it holds for a resource, such as {@code orders/messages/head}, of the entity at that path. */
    public boolean covers(String resource, String entityPath) {
        return isAtOrBelow(resource, scope) && (owner.isEmpty() || belongsToOwner(entityPath));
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

    private boolean belongsToOwner(String path) {
        return isAtOrBelow(path, owner)
                && PART.matcher(path.substring(owner.length())).matches();
    }

    private static boolean isAtOrBelow(String path, String top) {
        int length = top.length();
        return length == 0
                || (path.regionMatches(true, 0, top, 0, length)
                        && (path.length() == length || path.charAt(length) == '/'));
    }
}
