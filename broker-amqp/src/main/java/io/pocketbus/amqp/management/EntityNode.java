package io.pocketbus.amqp.management;

import io.pocketbus.amqp.links.Client;
import io.pocketbus.amqp.links.Failure;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.Transaction;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An entity's {@code $management} node: the table of its operations (WIRE-22). */
final class EntityNode {
    private final MessageOperations messages;
    private final SessionOperations sessions;
    private final RuleOperations rules;

    EntityNode(Client client, EntityPath path) {
        messages = new MessageOperations(client, path);
        sessions = new SessionOperations(client, path);
        rules = new RuleOperations(client.broker().administration(), path);
    }

    CompletableFuture<Reply> perform(String operation, Request request, @Nullable Transaction transaction) {
        return switch (operation) {
            case "com.microsoft:renew-lock" -> messages.renewLocks(request);
            case "com.microsoft:peek-message" -> messages.peek(request);
            case "com.microsoft:schedule-message" -> messages.schedule(request, transaction);
            case "com.microsoft:cancel-scheduled-message" -> messages.cancelScheduled(request, transaction);
            case "com.microsoft:receive-by-sequence-number" -> messages.receiveDeferred(request);
            case "com.microsoft:update-disposition" -> messages.settle(request, transaction);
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
