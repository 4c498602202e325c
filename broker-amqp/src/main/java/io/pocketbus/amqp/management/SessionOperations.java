package io.pocketbus.amqp.management;

import io.pocketbus.SessionLockLostException;
import io.pocketbus.amqp.context.ConnectionContext;
import io.pocketbus.amqp.messages.DotNet;
import io.pocketbus.spi.Administration;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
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
    private final ConnectionContext context;
    private final EntityPath path;

    SessionOperations(ConnectionContext context, EntityPath path) {
        this.context = context;
        this.path = path;
    }

    CompletableFuture<Reply> renewLock(Request request) {
        return context.ioThread()
                .resultOf(lock(request).renew())
                .thenApply(deadline -> Reply.of("expiration", context.clock().deadlineForClient(deadline)));
    }

    CompletableFuture<Reply> getState(Request request) {
        return context.ioThread()
                .resultOf(lock(request).getState())
                .thenApply(state -> Reply.of("session-state", state));
    }

    CompletableFuture<Reply> setState(Request request, @Nullable Transaction transaction) {
        // Go clears the state by sending an empty one.
        byte[] state = request.optional("session-state", byte[].class);
        return context.ioThread()
                .resultOf(lock(request).setState(state == null || state.length == 0 ? null : state, transaction))
                .thenApply(stored -> Reply.OK);
    }

    CompletableFuture<Reply> list(Request request) {
        // The end of time stands for "all that have messages or state".
        Instant after = request.optional("last-updated-time", Instant.class);
        return context.ioThread()
                .resultOf(context.broker()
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

    /**
     * Returns the link of the session that a request about messages is made in, if any. Go names only its receiver's
     * link. Java names the session of a message even where the entity does not require sessions.
     */
    @Nullable
    ReceiverLink linkFor(Request request, @Nullable String associatedLink) {
        String sessionId = request.optionalText("session-id");
        if (sessionId == null) {
            return associatedLink == null ? null : context.consumers().sessionLinkNamed(path, associatedLink);
        }
        ReceiverLink link = context.consumers().holdingSession(path, sessionId);
        if (link == null && requiresSession()) {
            throw notHeld(sessionId);
        }
        return link;
    }

    private boolean requiresSession() {
        if (path.subQueue() != null) {
            return false;
        }
        Administration administration = context.broker().administration();
        String subscription = path.subscription();
        return subscription == null
                ? administration.getQueue(path.name()).options().requiresSession()
                : administration
                        .getSubscription(path.name(), subscription)
                        .options()
                        .requiresSession();
    }

    private SessionLock lock(Request request) {
        String sessionId = request.text("session-id");
        ReceiverLink link = context.consumers().holdingSession(path, sessionId);
        if (link == null) {
            throw notHeld(sessionId);
        }
        return Objects.requireNonNull(link.session());
    }

    private SessionLockLostException notHeld(String sessionId) {
        return new SessionLockLostException("The session lock has expired on the MessageSession. Accept a new"
                + " MessageSession. This connection holds no lock on the session '" + sessionId + "' of '" + path
                + "'.");
    }
}
