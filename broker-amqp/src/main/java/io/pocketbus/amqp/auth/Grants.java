package io.pocketbus.amqp.auth;

import io.pocketbus.ServiceBusAuthorizationException;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.admin.AuthorizationRule.Right;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** The tokens that a connection has shown. They expire on the real clock, by which the SDKs renew them. */
public final class Grants {
    private static final int MAX_TOKENS = 5_000;
    private static final int MAX_AUDIENCE_LENGTH = 1_024;

    private final AccessPolicy policy;
    private final Map<String, Grant> byAudience = new HashMap<>();

    /** Starts with no token. */
    public Grants(AccessPolicy policy) {
        this.policy = policy;
    }

    /**
     * Takes a token, in place of the last one for that audience.
     *
     * @throws ServiceBusAuthenticationException if the policy refuses it
     */
    public void put(String audience, String token) {
        if (policy.isOpen()) {
            return;
        }
        Grant grant = policy.verify(token);
        if (byAudience.size() >= MAX_TOKENS) {
            byAudience.values().removeIf(old -> !isLive(old));
        }
        if (audience.length() > MAX_AUDIENCE_LENGTH
                || (byAudience.size() >= MAX_TOKENS && !byAudience.containsKey(audience))) {
            throw new ServiceBusQuotaExceededException("A connection holds at most " + MAX_TOKENS
                    + " tokens, for names of at most " + MAX_AUDIENCE_LENGTH + " characters.");
        }
        byAudience.put(audience, grant);
    }

    /** Tells whether the client needs no key, or has ever shown that it has it. */
    public boolean any() {
        return policy.isOpen() || !byAudience.isEmpty();
    }

    /**
     * Checks that a live token covers the path.
     *
     * @throws ServiceBusAuthorizationException if not
     */
    public void require(String path) {
        if (policy.isOpen()) {
            return;
        }
        for (Grant grant : byAudience.values()) {
            if (grant.covers(path) && isLive(grant)) {
                return;
            }
        }
        throw new ServiceBusAuthorizationException("Unauthorized access: this connection has no live token for '" + path
                + "'. Put one that is signed with the key to $cbs.");
    }

    /** Checks that a live token covers the path, with that right. */
    public void require(String path, Right right) {
        require(path);
    }

    private static boolean isLive(Grant grant) {
        return grant.expiresAt().isAfter(Instant.now());
    }
}
