package io.pocketbus.amqp.auth;

import io.pocketbus.ServiceBusAuthenticationException;
import io.pocketbus.ServiceBusAuthorizationException;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.admin.AuthorizationRule.Right;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the credentials that a connection has shown allow it. They expire on the real clock, by which SDKs renew them. */
public final class Grants {
    private static final int MAX_TOKENS = 5_000;
    private static final int MAX_AUDIENCE_LENGTH = 1_024;

    private final AccessPolicy policy;
    private final Consumer<String> onRefusedToken;
    private final Map<String, Grant> byAudience = new HashMap<>();

    /** Starts with no credential. {@code onRefusedToken} is told why a token was refused, which some SDKs hide. */
    public Grants(AccessPolicy policy, Consumer<String> onRefusedToken) {
        this.policy = policy;
        this.onRefusedToken = onRefusedToken;
    }

    /**
     * Takes a token, in place of the last one for that audience.
     *
     * @throws ServiceBusAuthenticationException if the policy refuses it
     */
    public void put(String audience, String token) {
        try {
            keep(audience, policy.verify(token));
        } catch (ServiceBusAuthenticationException refusal) {
            onRefusedToken.accept("its token was refused. " + refusal.getMessage());
            throw refusal;
        }
    }

    /**
     * Takes a SASL PLAIN login, which lasts as long as the connection.
     *
     * @throws ServiceBusAuthenticationException if the policy refuses it
     */
    public void logIn(String user, String password) {
        policy.logIn(user, password).forEach(grant -> keep("login:" + grant.scope(), grant));
    }

    /** Tells whether the client needs no credential, or has ever shown one. */
    public boolean any() {
        return policy.isOpen() || !byAudience.isEmpty();
    }

    /**
     * Checks that a live credential covers the path, with any right.
     *
     * @throws ServiceBusAuthorizationException if not
     */
    public void require(String path) {
        check(path, null);
    }

    /**
     * Checks that a live credential covers the path, with that right.
     *
     * @throws ServiceBusAuthorizationException if not
     */
    public void require(String path, Right right) {
        check(path, right);
    }

    private void check(String path, @Nullable Right right) {
        boolean covered = false;
        for (Grant grant : byAudience.values()) {
            if (grant.covers(path) && grant.isLive()) {
                if (right == null || grant.allows(right)) {
                    return;
                }
                covered = true;
            }
        }
        if (covered && right != null) {
            throw Grant.lacking(right, path);
        }
        if (!policy.isOpen()) {
            throw new ServiceBusAuthorizationException("Unauthorized access: this connection has no live token for '"
                    + path + "'. Connect with a key or token that covers it.");
        }
    }

    private void keep(String audience, Grant grant) {
        // An open policy allows whatever no grant covers, so it keeps only those that narrow the rights.
        if (policy.isOpen() && grant.equals(Grant.EVERYTHING)) {
            byAudience.remove(audience);
            return;
        }
        if (byAudience.size() >= MAX_TOKENS) {
            byAudience.values().removeIf(old -> !old.isLive());
        }
        if (audience.length() > MAX_AUDIENCE_LENGTH
                || (byAudience.size() >= MAX_TOKENS && !byAudience.containsKey(audience))) {
            throw new ServiceBusQuotaExceededException("A connection holds at most " + MAX_TOKENS
                    + " tokens, for names of at most " + MAX_AUDIENCE_LENGTH + " characters.");
        }
        byAudience.put(audience, grant);
    }
}
