package io.pocketbus.amqp.http;

import io.pocketbus.amqp.auth.AccessPolicy;
import java.util.regex.Pattern;

/** Keeps out web pages, which can reach loopback through the user's browser. */
final class BrowserGuard {
    private static final Pattern LOOPBACK = Pattern.compile(
            "(localhost|127(\\.\\d{1,3}){3}|\\[::1]|\\[(0:){7}1])(:\\d{1,5})?", Pattern.CASE_INSENSITIVE);

    private BrowserGuard() {}

    static void check(Request request, AccessPolicy policy) {
        // Pages cannot forge or drop these headers. "none" marks an address that the user typed.
        String site = request.header("Sec-Fetch-Site");
        if (request.headers().containsKey("Origin") || !(site.isEmpty() || site.equals("none"))) {
            throw new Refusal(403, "Web pages may not use this API. Call it from an SDK or a command line.");
        }
        // A page whose name was rebound to 127.0.0.1 reads without those headers, but under its own name.
        String host = request.header("Host");
        if (policy.isOpen() && !LOOPBACK.matcher(host).matches()) {
            throw new Refusal(
                    403,
                    "Without a key this server answers only to localhost and loopback addresses, but the Host was '"
                            + host + "'. To reach it by another name, start it with a key.");
        }
    }
}
