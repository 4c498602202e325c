package io.pocketbus.amqp.http;

import io.pocketbus.admin.AuthorizationRule.Right;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.amqp.auth.AccessPolicy;
import io.pocketbus.amqp.web.WebExchange;
import io.pocketbus.amqp.web.WebHandler;
import io.pocketbus.amqp.web.WebRequest;
import io.pocketbus.amqp.web.WebResponse;
import io.pocketbus.core.StorageException;
import io.pocketbus.spi.Connection;
import java.util.Map;
import java.util.Optional;

/** Admits the HTTP requests of one endpoint, and gives each to the API or the mounted handler that its path names. */
public final class HttpApi implements WebHandler {
    private static final String TLS_ONLY = "This server speaks only TLS. Use https:// or wss://, or start it with"
            + " --allow-plain-text, or the endpoint with allowPlainText().";

    private final Connection connection;
    private final AccessPolicy policy;
    private final boolean allowsPlainText;
    private final Map<String, WebHandler> mounts;

    /** Creates the API of the namespace behind a connection. Mounted handlers are found by a path's first segment. */
    public HttpApi(
            Connection connection, AccessPolicy policy, boolean allowsPlainText, Map<String, WebHandler> mounts) {
        this.connection = connection;
        this.policy = policy;
        this.allowsPlainText = allowsPlainText;
        this.mounts = Map.copyOf(mounts);
    }

    @Override
    public void handle(WebExchange exchange) {
        WebRequest request = exchange.request();
        WebHandler mounted = request.segments().isEmpty()
                ? null
                : mounts.get(request.segments().get(0));
        if (!isAllowedTransport(request) && !isHealthCheck(request)) {
            exchange.respond(error(403, TLS_ONLY));
        } else if (mounted != null) {
            mounted.handle(exchange);
        } else {
            BrowserGuard.objectToCall(request, policy)
                    .ifPresentOrElse(reason -> exchange.respond(error(403, reason)), () -> answer(exchange));
        }
    }

    @Override
    public WebResponse error(int status, String detail) {
        return new Refusal(status, detail).response();
    }

    /** Gives the reason, if there is one, to refuse a request for a WebSocket. */
    public Optional<String> objectToWebSocket(WebRequest request) {
        return isAllowedTransport(request) ? BrowserGuard.objectToWebSocket(request, policy) : Optional.of(TLS_ONLY);
    }

    /** Returns the scheme and host by which the client knows this server. */
    static String originOf(WebRequest request) {
        return (request.secure() ? "https://" : "http://") + request.header("Host");
    }

    private void answer(WebExchange exchange) {
        WebRequest request = exchange.request();
        Credentials credentials = new Credentials(policy, request);
        if (isHealthCheck(request)) {
            exchange.respond(health());
        } else if (!new MessageCall(connection, exchange, credentials).answerIfAboutMessages()) {
            exchange.respond(administer(request, credentials));
        }
    }

    /** After a failed write, only a restart helps. The check needs no key, so the reason is left to the log. */
    private WebResponse health() {
        try {
            connection.administration().getNamespaceProperties();
            return WebResponse.of(200, "application/json", "{\"status\":\"healthy\"}");
        } catch (StorageException e) {
            return WebResponse.of(503, "application/json", "{\"status\":\"unhealthy\"}");
        }
    }

    private WebResponse administer(WebRequest request, Credentials credentials) {
        try {
            credentials.require(request.path(), Right.MANAGE);
            return new AtomCall(new ServiceBusAdministrationClient(connection.administration()), request, credentials)
                    .answer();
        } catch (RuntimeException e) {
            return Refusal.of(e).response();
        }
    }

    private boolean isAllowedTransport(WebRequest request) {
        return request.secure() || allowsPlainText;
    }

    /** The SDKs always give an API version, which tells a queue named "health" from the health check. */
    private static boolean isHealthCheck(WebRequest request) {
        return request.isRead()
                && request.path().equalsIgnoreCase("health")
                && !request.query().containsKey("api-version");
    }
}
