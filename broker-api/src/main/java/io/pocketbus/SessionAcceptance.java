package io.pocketbus;

import io.pocketbus.internal.Calls;
import io.pocketbus.internal.Handover;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** One wait for a session, which ends early if the client closes. */
final class SessionAcceptance extends Handover<ReceiverLink, ServiceBusReceiver> {
    private static final Duration DEFAULT_WAIT = Duration.ofSeconds(65);

    private final ServiceBusClient client;
    private final EntityPath path;
    private final ReceiverOptions options;
    private final Duration maxWait;

    SessionAcceptance(ServiceBusClient client, EntityPath path, ReceiverOptions options) {
        super(client.connection());
        this.client = client;
        this.path = path;
        this.options = options;
        maxWait = Objects.requireNonNullElse(options.maxWaitTime(), DEFAULT_WAIT);
    }

    ServiceBusReceiver await() {
        return await(request(), maxWait);
    }

    CompletableFuture<ServiceBusReceiver> async() {
        return async(Calls.start(this::request), maxWait);
    }

    @Override
    protected ServiceBusReceiver accept(ReceiverLink link) {
        return client.adopt(path, link, options);
    }

    @Override
    protected void giveBack(ReceiverLink link) {
        link.close();
    }

    @Override
    protected ServiceBusReceiver timedOut() {
        client.handles().checkOpen();
        throw new OperationTimeoutException("No session of '" + path + "' became available within " + maxWait
                + ". A session is available when it has a message and no receiver holds it. Try again, or set a"
                + " longer maxWaitTime.");
    }

    private CompletableFuture<ReceiverLink> request() {
        CompletableFuture<ReceiverLink> request =
                client.connection().acceptSession(path, options.receiveMode(), options.sessionId());
        if (!request.isDone()) {
            OpenHandles.Handle waiting = new OpenHandles.Handle() {
                @Override
                void closeNow() {
                    withdraw(request);
                }
            };
            client.handles().hold(waiting);
            Calls.whenDone(request, () -> client.handles().remove(waiting));
        }
        return request;
    }
}
