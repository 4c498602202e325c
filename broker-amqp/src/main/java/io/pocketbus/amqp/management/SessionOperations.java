package io.pocketbus.amqp.management;

import io.pocketbus.amqp.links.Client;
import io.pocketbus.amqp.messages.DotNet;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.SessionLock;
import io.pocketbus.spi.Transaction;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The management operations on an entity's sessions. */
final class SessionOperations {
    private final Client client;
    private final EntityPath path;

    SessionOperations(Client client, EntityPath path) {
        this.client = client;
        this.path = path;
    }

    CompletableFuture<Reply> renewLock(Request request) {
        return client.onLoop(lock(request).renew())
                .thenApply(deadline -> Reply.of("expiration", client.onRealClock(deadline)));
    }

    CompletableFuture<Reply> getState(Request request) {
        return client.onLoop(lock(request).getState()).thenApply(state -> Reply.of("session-state", state));
    }

    CompletableFuture<Reply> setState(Request request, @Nullable Transaction transaction) {
        return client.onLoop(lock(request).setState(request.optional("session-state", byte[].class), transaction))
                .thenApply(stored -> Reply.OK);
    }

    CompletableFuture<Reply> list(Request request) {
        // The end of time stands for "all that have messages or state".
        Instant after = request.optional("last-updated-time", Instant.class);
        return client.onLoop(client.broker()
                        .listSessions(path, after != null && after.isBefore(DotNet.LAST_SECOND) ? after : null))
                .thenApply(all -> {
                    List<String> page = request.page(all);
                    return page.isEmpty()
                            ? Reply.ofList("sessions-ids", page)
                            : new Reply(
                                    200,
                                    Map.of(
                                            "sessions-ids",
                                            page.toArray(new String[0]),
                                            "skip",
                                            request.count("skip") + page.size()));
                });
    }

    private SessionLock lock(Request request) {
        return Objects.requireNonNull(
                client.sessionLink(path, request.text("session-id")).session());
    }
}
