package io.pocketbus.amqp.http;

import io.pocketbus.MessagingEntityAlreadyExistsException;
import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.OperationTimeoutException;
import io.pocketbus.ServiceBusAuthenticationException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.ServiceBusServerBusyException;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.amqp.auth.AccessPolicy;
import io.pocketbus.spi.Connection;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Answers HTTP requests for one namespace. Any number of connections may be served at once. */
public final class HttpApi {
    private final Connection connection;
    private final AccessPolicy policy;

    /** Creates the API of the namespace behind a connection. Nothing is loaded until the first request. */
    public HttpApi(Connection connection, AccessPolicy policy) {
        this.connection = connection;
        this.policy = policy;
    }

    /**
     * Serves one connection's requests, and returns when the caller should close it.
     *
     * @throws IOException if the connection breaks or times out
     */
    public void serve(InputStream in, OutputStream out) throws IOException {
        new HttpConnection(in, out).serve(this::answer);
    }

    private Response answer(Request request) {
        try {
            BrowserGuard.check(request, policy);
            if (isHealthCheck(request)) {
                return new Response(200, "application/json", "{\"status\":\"healthy\"}");
            }
            Credentials credentials = new Credentials(policy, request);
            credentials.checkPath();
            return new AtomCall(new ServiceBusAdministrationClient(connection.administration()), request, credentials)
                    .answer();
        } catch (Refusal e) {
            return e.response();
        } catch (ServiceBusException | IllegalArgumentException | IllegalStateException e) {
            return Response.error(statusOf(e), String.valueOf(e.getMessage()));
        }
    }

    /** The SDKs always give an API version, which tells a queue named "health" from the health check. */
    private static boolean isHealthCheck(Request request) {
        return request.isRead()
                && request.path().equalsIgnoreCase("health")
                && !request.query().containsKey("api-version");
    }

    private static int statusOf(RuntimeException failure) {
        if (failure instanceof ServiceBusAuthenticationException) {
            return 401;
        } else if (failure instanceof ServiceBusQuotaExceededException) {
            return 403;
        } else if (failure instanceof MessagingEntityNotFoundException) {
            return 404;
        } else if (failure instanceof OperationTimeoutException) {
            return 408;
        } else if (failure instanceof MessagingEntityAlreadyExistsException) {
            return 409;
        } else if (failure instanceof ServiceBusServerBusyException || failure instanceof IllegalStateException) {
            return 503;
        }
        return 400;
    }
}
