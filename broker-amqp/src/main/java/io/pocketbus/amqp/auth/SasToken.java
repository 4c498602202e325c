package io.pocketbus.amqp.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.ServiceBusAuthenticationException;
import java.net.URLDecoder;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Base64;
import java.util.Locale;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The fields of {@code SharedAccessSignature sr=…&sig=…&se=…&skn=…}, not yet verified. */
final class SasToken {
    private static final String SCHEME = "SharedAccessSignature ";
    private static final String ALGORITHM = "HmacSHA256";
    private static final String MANAGEMENT = "/$management";

    private final String signedText;
    private final byte[] signature;
    private final String keyName;
    private final Instant expiresAt;
    private final String scope;

    private SasToken(String fields) {
        String resource = field(fields, "sr");
        String expiry = field(fields, "se");
        // Clients escape the resource in different ways, and each signs its own spelling.
        signedText = resource + "\n" + expiry;
        signature = Base64.getDecoder().decode(unescape(field(fields, "sig")));
        keyName = unescape(field(fields, "skn"));
        expiresAt = Instant.ofEpochSecond(Math.max(0, Math.min(Long.parseLong(expiry), Grant.NEVER.getEpochSecond())));
        scope = pathOf(unescape(resource));
    }

    static boolean isOne(String token) {
        return token.startsWith(SCHEME);
    }

    static SasToken parse(String token) {
        try {
            return new SasToken("&" + token.substring(SCHEME.length()) + "&");
        } catch (IllegalArgumentException e) {
            throw new ServiceBusAuthenticationException(
                    "MalformedToken: This server needs a shared access signature with the fields sr, sig, se and skn."
                            + " Connect with its connection string.",
                    e);
        }
    }

    boolean isSignedWith(String key) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key.getBytes(UTF_8), ALGORITHM));
            return MessageDigest.isEqual(mac.doFinal(signedText.getBytes(UTF_8)), signature);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java platform has " + ALGORITHM + ".", e);
        }
    }

    String keyName() {
        return keyName;
    }

    Instant expiresAt() {
        return expiresAt;
    }

    /** Returns the entity path that the token is for, which is empty for the whole namespace. */
    String scope() {
        return scope;
    }

    private static String field(String fields, String name) {
        int at = fields.indexOf("&" + name + "=");
        if (at < 0) {
            throw new IllegalArgumentException("No field " + name);
        }
        int start = at + name.length() + 2;
        return fields.substring(start, fields.indexOf('&', start));
    }

    /** Ignores the host, as one server goes by many names, and the query that administration clients sign. */
    private static String pathOf(String resource) {
        int query = resource.indexOf('?');
        String address = query < 0 ? resource : resource.substring(0, query);
        int scheme = address.indexOf("://");
        int slash = address.indexOf('/', scheme < 0 ? 0 : scheme + 3);
        String path = slash < 0 ? "" : unescape(address.substring(slash + 1)).toLowerCase(Locale.ROOT);
        return withoutSuffix(withoutSuffix(path, "/"), MANAGEMENT);
    }

    private static String withoutSuffix(String text, String suffix) {
        return text.endsWith(suffix) ? text.substring(0, text.length() - suffix.length()) : text;
    }

    private static String unescape(String text) {
        return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    }
}
