package io.pocketbus.amqp.http;

import io.pocketbus.amqp.auth.AccessPolicy;
import io.pocketbus.amqp.web.WebRequest;
import java.util.Optional;
import java.util.regex.Pattern;

/** Keeps out web pages, which can reach loopback through the user's browser. Each method gives the reason to refuse. */
final class BrowserGuard {
    private static final Pattern LOOPBACK = Pattern.compile(
            "(localhost|127(\\.\\d{1,3}){3}|\\[::1]|\\[(0:){7}1])(:\\d{1,5})?", Pattern.CASE_INSENSITIVE);
    private static final Pattern WITH_PORT = Pattern.compile(":\\d+$");
    private static final String NO_PAGES = "Web pages may not reach this broker. Use an SDK or a command line.";

    private BrowserGuard() {}

    static Optional<String> objectToCall(WebRequest request, AccessPolicy policy) {
        // Pages cannot forge or drop these headers. "none" marks an address that the user typed.
        String site = request.header("Sec-Fetch-Site");
        if (request.headers().containsKey("Origin") || !(site.isEmpty() || site.equals("none"))) {
            return Optional.of(NO_PAGES);
        }
        return objectToHost(request, policy);
    }

    /** A browser always names the page's origin. Python and Qpid JMS name the server's own, and the others none. */
    static Optional<String> objectToWebSocket(WebRequest request, AccessPolicy policy) {
        if (!request.headers().containsKey("Origin")) {
            return Optional.empty();
        }
        return namesOwnOrigin(request) ? objectToHost(request, policy) : Optional.of(NO_PAGES);
    }

    /** Qpid says {@code http} under TLS too. That is this server if it names the port, and otherwise one on port 80. */
    private static boolean namesOwnOrigin(WebRequest request) {
        String origin = request.header("Origin");
        String host = request.header("Host");
        return origin.equalsIgnoreCase(HttpApi.originOf(request))
                || (origin.equalsIgnoreCase("http://" + host)
                        && WITH_PORT.matcher(host).find());
    }

    /** A page whose name was rebound to 127.0.0.1 calls under its own name. Over TLS, the certificate stops it. */
    private static Optional<String> objectToHost(WebRequest request, AccessPolicy policy) {
        String host = request.header("Host");
        if (!policy.isOpen() || request.secure() || LOOPBACK.matcher(host).matches()) {
            return Optional.empty();
        }
        return Optional.of("Without a key or TLS this server answers only to localhost and loopback addresses, but the"
                + " Host was '" + host + "'. To reach it by another name, start it with a key.");
    }
}
