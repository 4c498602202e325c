package io.pocketbus.amqp.management;

import io.pocketbus.admin.AuthorizationRule.Right;
import io.pocketbus.amqp.context.ConnectionContext;
import io.pocketbus.amqp.errors.Failure;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.Transaction;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An entity's {@code $management} node: the table of its operations (WIRE-22). */
final class EntityNode {
    private static final String SCHEDULE = "com.microsoft:schedule-message";
    private static final String CANCEL_SCHEDULED = "com.microsoft:cancel-scheduled-message";

    private final MessageOperations messages;
    private final SessionOperations sessions;
    private final RuleOperations rules;

    EntityNode(ConnectionContext context, EntityPath path) {
        messages = new MessageOperations(context, path);
        sessions = new SessionOperations(context, path);
        rules = new RuleOperations(context.broker().administration(), context.clock(), path);
    }

    /** Returns the right that a client needs for the operation. */
    static Right rightFor(String operation) {
        return operation.equals(SCHEDULE) || operation.equals(CANCEL_SCHEDULED) ? Right.SEND : Right.LISTEN;
    }

    CompletableFuture<Reply> perform(
            String operation, Request request, @Nullable String associatedLink, @Nullable Transaction transaction) {
        Supplier<@Nullable ReceiverLink> session = () -> sessions.linkFor(request, associatedLink);
        return switch (operation) {
            case "com.microsoft:renew-lock" -> messages.renewLocks(request, session.get());
            case "com.microsoft:peek-message" -> messages.peek(request, session.get());
            case SCHEDULE -> messages.schedule(request, transaction);
            case CANCEL_SCHEDULED -> messages.cancelScheduled(request, transaction);
            case "com.microsoft:receive-by-sequence-number" -> messages.receiveDeferred(request, session.get());
            case "com.microsoft:update-disposition" -> messages.settle(request, session.get(), transaction);
            case "com.microsoft:batch-delete-messages" -> messages.delete(request, session.get());
            case "com.microsoft:renew-session-lock" -> sessions.renewLock(request);
            case "com.microsoft:get-session-state" -> sessions.getState(request);
            case "com.microsoft:set-session-state" -> sessions.setState(request, transaction);
            case "com.microsoft:get-message-sessions" -> sessions.list(request);
            case "com.microsoft:add-rule" -> CompletableFuture.completedFuture(rules.add(request));
            case "com.microsoft:remove-rule" -> CompletableFuture.completedFuture(rules.remove(request));
            case "com.microsoft:enumerate-rules" -> CompletableFuture.completedFuture(rules.list(request));
            default -> throw Failure.notImplemented("Pocketbus does not have the operation '" + operation + "'.");
        };
    }

    void close() {
        messages.close();
    }
}
