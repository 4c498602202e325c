package io.pocketbus.amqp.http;

import io.pocketbus.admin.AuthorizationRule.Right;
import io.pocketbus.admin.ReceivableOptions;
import io.pocketbus.amqp.auth.AccessPolicy;
import io.pocketbus.amqp.auth.Grant;
import io.pocketbus.amqp.web.WebRequest;
import org.jspecify.annotations.Nullable;

/** Checks the tokens that a request carries. */
record Credentials(AccessPolicy policy, WebRequest request) {
    private static final String MAIN = "Authorization";

    /** Checks the request's own token, for an operation on the entity at that path. */
    void require(String entityPath, Right right) {
        check(request.path(), entityPath, right, MAIN);
    }

    /** Forwarding writes to another entity, so the SDKs send a further token for each destination. */
    <T extends ReceivableOptions> T checkForwards(T options) {
        checkForward(options.forwardTo(), "ServiceBusSupplementaryAuthorization");
        checkForward(options.forwardDeadLetteredMessagesTo(), "ServiceBusDlqSupplementaryAuthorization");
        return options;
    }

    private void checkForward(@Nullable String destination, String header) {
        if (destination != null) {
            check(destination, destination, Right.MANAGE, request.headers().containsKey(header) ? header : MAIN);
        }
    }

    private void check(String resource, String path, Right right, String header) {
        Grant grant = policy.verify(request.header(header));
        if (!grant.covers(resource, path)) {
            throw new Refusal(
                    401, "InvalidAudience: The token in the " + header + " header is not for '" + path + "'.");
        }
        if (!grant.allows(right)) {
            throw Grant.lacking(right, path);
        }
    }
}
