package io.pocketbus.explorer.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.amqp.web.WebRequest;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps out other sites, which can reach loopback through the user's browser, and whoever lacks the key. */
final class Guard {
    private static final Pattern LOOPBACK = Pattern.compile(
            "(localhost|127(\\.\\d{1,3}){3}|\\[::1]|\\[(0:){7}1])(:\\d{1,5})?", Pattern.CASE_INSENSITIVE);

    private final @Nullable String key;

    Guard(@Nullable String key) {
        if (key != null && key.isBlank()) {
            throw new IllegalArgumentException("The explorer's key is blank, and so would admit anyone.");
        }
        this.key = key;
    }

    boolean hasKey() {
        return key != null;
    }

    /** A site whose name was rebound to 127.0.0.1 is its own origin, but still asks under that name. */
    void checkHost(WebRequest request) {
        String host = request.header("Host");
        if (key == null && !LOOPBACK.matcher(host).matches()) {
            throw new Refusal(
                    403,
                    "Without a key the explorer answers only to localhost and loopback addresses, but the Host was '"
                            + host + "'. To reach it by another name, start the server with a key.");
        }
    }

    /** Browsers set these headers, and pages can neither forge nor drop them. Other programs send neither. */
    void checkOrigin(WebRequest request) {
        String site = request.header("Sec-Fetch-Site");
        String origin = request.header("Origin");
        String host = request.header("Host");
        boolean ownSite = site.isEmpty() || site.equals("same-origin") || (site.equals("none") && request.isRead());
        // Behind a proxy that ends TLS, the page's scheme is not that of the request.
        boolean ownOrigin = origin.isEmpty()
                || origin.equalsIgnoreCase("http://" + host)
                || origin.equalsIgnoreCase("https://" + host);
        if (!ownSite || !ownOrigin) {
            throw new Refusal(403, "Other sites may not use this API. Call it from the explorer's page or a program.");
        }
    }

    void checkKey(WebRequest request) {
        if (key != null && !MessageDigest.isEqual(keyIn(request).getBytes(UTF_8), key.getBytes(UTF_8))) {
            throw new Refusal(401, "This server has a key. Send it in the header 'Authorization: Bearer <key>'.");
        }
    }

    /** Takes the key as a bearer token, or as the password of Basic authentication. */
    private static String keyIn(WebRequest request) {
        List<String> parts = List.of(request.header("Authorization").split(" ", 2));
        String credentials = parts.get(parts.size() - 1);
        if (!parts.get(0).equalsIgnoreCase("Basic")) {
            return parts.get(0).equalsIgnoreCase("Bearer") ? credentials : "";
        }
        try {
            String pair = new String(Base64.getDecoder().decode(credentials), UTF_8);
            return pair.substring(pair.indexOf(':') + 1);
        } catch (IllegalArgumentException notBase64) {
            return "";
        }
    }
}
