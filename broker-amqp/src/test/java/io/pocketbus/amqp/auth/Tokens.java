package io.pocketbus.amqp.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs tokens as a client does. */
public final class Tokens {
    /** Keys of the form that Azure makes: 256 bits in Base64. */
    public static final String KEY = "A".repeat(43) + "=";

    public static final String OTHER_KEY = "B".repeat(42) + "A=";

    private Tokens() {}

    public static String sign(String resource, String keyName, String key, Instant expiry) {
        try {
            String sr = URLEncoder.encode(resource, UTF_8);
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key.getBytes(UTF_8), "HmacSHA256"));
            byte[] signature = mac.doFinal((sr + "\n" + expiry.getEpochSecond()).getBytes(UTF_8));
            String sig = URLEncoder.encode(Base64.getEncoder().encodeToString(signature), UTF_8);
            return "SharedAccessSignature sr=" + sr + "&sig=" + sig + "&se=" + expiry.getEpochSecond() + "&skn="
                    + keyName;
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }
}
