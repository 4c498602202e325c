package io.pocketbus.amqp.http;

import io.pocketbus.admin.ReceivableOptions;
import io.pocketbus.amqp.auth.AccessPolicy;
import org.jspecify.annotations.Nullable;

/** Checks the tokens that a request carries. */
record Credentials(AccessPolicy policy, Request request) {
    private static final String MAIN = "Authorization";

    void checkPath() {
        check(request.path(), MAIN);
    }

    /** Forwarding writes to another entity, so the SDKs send a further token for each destination. */
    <T extends ReceivableOptions> T checkForwards(T options) {
        checkForward(options.forwardTo(), "ServiceBusSupplementaryAuthorization");
        checkForward(options.forwardDeadLetteredMessagesTo(), "ServiceBusDlqSupplementaryAuthorization");
        return options;
    }

    private void checkForward(@Nullable String destination, String header) {
        if (destination != null) {
            check(destination, request.headers().containsKey(header) ? header : MAIN);
        }
    }

    private void check(String path, String header) {
        if (!policy.verify(request.header(header)).covers(path)) {
            throw new Refusal(
                    401, "InvalidAudience: The token in the " + header + " header is not for '" + path + "'.");
        }
    }
}
