package io.pocketbus.amqp.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.ServiceBusAuthenticationException;
import io.pocketbus.admin.AuthorizationRule;
import io.pocketbus.admin.AuthorizationRule.Right;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Decides what a credential allows. With no key and no bearer token of its own the policy is open, and accepts any
 * credential. Even then, the key of an entity's authorization rule has only that rule's rights, as it would on Azure.
 */
public final class AccessPolicy {
    /** The name of the key that every namespace on Azure starts with. */
    public static final String ROOT_KEY_NAME = "RootManageSharedAccessKey";

    private static final String BEARER = "Bearer ";
    private static final String JWT_USER = "$jwt";

    private final List<AuthorizationRule> keys;
    private final Map<String, Set<Right>> bearerTokens;
    private final EntityKeys entityKeys;

    /** Creates the policy of a namespace that has these keys, and accepts these bearer tokens. */
    public AccessPolicy(
            Collection<AuthorizationRule> keys,
            Map<String, Set<Right>> bearerTokens,
            ServiceBusAdministrationClient admin) {
        this.keys = List.copyOf(keys);
        this.bearerTokens = Map.copyOf(bearerTokens);
        entityKeys = new EntityKeys(admin);
    }

    /** Returns whether clients need no credential. */
    public boolean isOpen() {
        return keys.isEmpty() && bearerTokens.isEmpty();
    }

    /**
     * Returns what a shared access signature or a bearer token allows. Expiry is judged on the real clock, by which
     * the SDKs set it.
     *
     * @throws ServiceBusAuthenticationException if the policy is not open, and the token is malformed, unknown or expired
     */
    public Grant verify(String token) {
        try {
            return SasToken.isOne(token) ? verifySignature(SasToken.parse(token)) : verifyBearer(token);
        } catch (ServiceBusAuthenticationException refusal) {
            if (isOpen()) {
                return Grant.EVERYTHING;
            }
            throw refusal;
        }
    }

    /**
     * Returns what a SASL PLAIN login allows: a key's name and the key, or {@code $jwt} and a bearer token, or any name
     * and a signature.
     *
     * @throws ServiceBusAuthenticationException if the policy is not open, and the login is none of those
     */
    public List<Grant> logIn(String user, String password) {
        if (user.equals(JWT_USER) || SasToken.isOne(password)) {
            return List.of(verify(password));
        }
        List<Grant> grants = new ArrayList<>(grantsOf("", keys, user, password));
        if (grants.isEmpty() && !(isOpen() && user.equals(ROOT_KEY_NAME))) {
            entityKeys.byEntity().forEach((entity, rules) -> grants.addAll(grantsOf(entity, rules, user, password)));
        }
        if (grants.isEmpty() && !isOpen()) {
            throw new ServiceBusAuthenticationException("The login is not one of this server's keys. Give the key's"
                    + " name as the user, and the key as the password.");
        }
        return grants.isEmpty() ? List.of(Grant.EVERYTHING) : grants;
    }

    private Grant verifySignature(SasToken token) {
        // This spares the usual client of an open endpoint a search among the entities.
        if (isOpen() && token.keyName().equals(ROOT_KEY_NAME)) {
            return Grant.EVERYTHING;
        }
        Grant grant = grantOf(token, "", keys)
                .or(() -> entityKeys.over(token.scope()).entrySet().stream()
                        .flatMap(entity -> grantOf(token, entity.getKey(), entity.getValue()).stream())
                        .findFirst())
                .orElseThrow(() -> new ServiceBusAuthenticationException("InvalidSignature: The token was not signed"
                        + " with a key of this server, or of the entity that it is for. Check SharedAccessKeyName and"
                        + " SharedAccessKey in the connection string."));
        if (!grant.isLive()) {
            throw new ServiceBusAuthenticationException(
                    "ExpiredToken: The token expired at " + token.expiresAt() + ". Sign a new one.");
        }
        return grant;
    }

    /** Over HTTP, Java's and older Go clients leave out the word Bearer. */
    private Grant verifyBearer(String credential) {
        boolean hasScheme = credential.regionMatches(true, 0, BEARER, 0, BEARER.length());
        String token = hasScheme ? credential.substring(BEARER.length()) : credential;
        if (token.isEmpty()) {
            throw new ServiceBusAuthenticationException("MissingToken: This server needs a shared access signature or a"
                    + " bearer token. Over HTTP, give it in the Authorization header.");
        }
        return bearerTokens.entrySet().stream()
                .filter(known -> isSame(token, known.getKey()))
                .findFirst()
                .map(known -> new Grant("", "", known.getValue(), Grant.NEVER))
                .orElseThrow(() -> new ServiceBusAuthenticationException("InvalidToken: This server cannot ask Entra"
                        + " about a bearer token, and accepts only those that it was given. Name the token with"
                        + " --bearer-token or bearerToken(), or connect with a key."));
    }

    private Optional<Grant> grantOf(SasToken token, String owner, List<AuthorizationRule> rules) {
        Instant expiresAt = isOpen() ? Grant.NEVER : token.expiresAt();
        return rules.stream()
                .filter(rule ->
                        rule.keyName().equals(token.keyName()) && keysOf(rule).anyMatch(token::isSignedWith))
                .findFirst()
                .map(rule -> new Grant(owner, token.scope(), rule.rights(), expiresAt));
    }

    private static List<Grant> grantsOf(String owner, List<AuthorizationRule> rules, String name, String key) {
        return rules.stream()
                .filter(rule -> rule.keyName().equals(name) && keysOf(rule).anyMatch(known -> isSame(key, known)))
                .map(rule -> new Grant(owner, owner, rule.rights(), Grant.NEVER))
                .toList();
    }

    private static Stream<String> keysOf(AuthorizationRule rule) {
        return Stream.of(rule.primaryKey(), rule.secondaryKey())
                .filter(Objects::nonNull)
                .filter(key -> !key.isEmpty());
    }

    /** Takes the same time wherever the two differ. */
    private static boolean isSame(String shown, String secret) {
        return MessageDigest.isEqual(shown.getBytes(UTF_8), secret.getBytes(UTF_8));
    }
}
