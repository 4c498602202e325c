package io.pocketbus.amqp.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.ServiceBusAuthenticationException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Decides who may use an endpoint: anyone, or those who sign their tokens with its key. */
public final class AccessPolicy {
    private static final String ALGORITHM = "HmacSHA256";
    private static final AccessPolicy OPEN = new AccessPolicy("", null);

    private final String keyName;
    private final @Nullable SecretKeySpec key;

    private AccessPolicy(String keyName, @Nullable SecretKeySpec key) {
        this.keyName = keyName;
        this.key = key;
    }

    /** Returns the policy that accepts any token, or none. */
    public static AccessPolicy open() {
        return OPEN;
    }

    /**
     * Returns a policy that accepts only tokens signed with this key.
     *
     * @throws IllegalArgumentException if either value could not stand in a connection string
     */
    public static AccessPolicy requiring(String keyName, String key) {
        checkFitsConnectionString("key name", keyName);
        checkFitsConnectionString("key", key);
        return new AccessPolicy(keyName, new SecretKeySpec(key.getBytes(UTF_8), ALGORITHM));
    }

    /** Returns whether clients need no key. */
    public boolean isOpen() {
        return key == null;
    }

    /**
     * Returns what a token allows. Its expiry is judged on the real clock, by which the SDKs set it.
     *
     * @throws ServiceBusAuthenticationException if a key is required and the token is malformed, has expired or was
     *     signed with another
     */
    public Grant verify(String sasToken) {
        if (key == null) {
            return Grant.EVERYTHING;
        }
        SasToken token = SasToken.parse(sasToken);
        if (!MessageDigest.isEqual(sign(key, token.signedText()), token.signature())
                || !keyName.equals(token.keyName())) {
            throw new ServiceBusAuthenticationException("InvalidSignature: The token was not signed with this server's"
                    + " key. Check SharedAccessKeyName and SharedAccessKey in the connection string.");
        }
        if (!token.expiresAt().isAfter(Instant.now())) {
            throw new ServiceBusAuthenticationException(
                    "ExpiredToken: The token expired at " + token.expiresAt() + ". Sign a new one.");
        }
        return new Grant(token.scope(), token.expiresAt());
    }

    private static byte[] sign(SecretKeySpec key, String text) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            return mac.doFinal(text.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java platform has " + ALGORITHM + ".", e);
        }
    }

    private static void checkFitsConnectionString(String what, String value) {
        if (value.isEmpty() || value.chars().anyMatch(c -> c == ';' || c <= ' ')) {
            throw new IllegalArgumentException("The " + what + " must not be empty or hold a semicolon, a space or a"
                    + " control character, because it is part of the connection string.");
        }
    }
}
