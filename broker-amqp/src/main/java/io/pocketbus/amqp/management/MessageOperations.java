package io.pocketbus.amqp.management;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.amqp.links.Client;
import io.pocketbus.amqp.messages.IncomingMessages;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.SenderLink;
import io.pocketbus.spi.Settlement;
import io.pocketbus.spi.Transaction;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.jspecify.annotations.Nullable;

/** The management operations on an entity's messages. */
final class MessageOperations {
    /** A peek may give fewer messages than were asked for, and stops once its reply has reached this size. */
    private static final int MAX_PEEK_BYTES = 8 * 1024 * 1024;

    private final Client client;
    private final EntityPath path;
    private final SenderLink sender;
    private final ReceiverLink locking;
    private final ReceiverLink deleting;

    MessageOperations(Client client, EntityPath path) {
        this.client = client;
        this.path = path;
        sender = client.broker().openSender(path);
        locking = client.broker().openReceiver(path, ServiceBusReceiveMode.PEEK_LOCK);
        deleting = client.broker().openReceiver(path, ServiceBusReceiveMode.RECEIVE_AND_DELETE);
    }

    CompletableFuture<Reply> peek(Request request) {
        boolean withBody = !Objects.equals(request.optional("omit-message-body", Boolean.class), true);
        return client.onLoop(receiver(request, locking)
                        .peek(request.number("from-sequence-number"), request.count("message-count")))
                .thenApply(deliveries -> Reply.ofList("messages", entries(deliveries, withBody, MAX_PEEK_BYTES)));
    }

    CompletableFuture<Reply> receiveDeferred(Request request) {
        ReceiverLink link = receiver(request, request.number("receiver-settle-mode") == 0 ? deleting : locking);
        return client.onLoop(link.receiveDeferred(request.sequenceNumbers()))
                .thenApply(deliveries -> Reply.ofList("messages", entries(deliveries, true, Long.MAX_VALUE)));
    }

    CompletableFuture<Reply> schedule(Request request, @Nullable Transaction transaction) {
        List<ServiceBusMessage> messages = new ArrayList<>();
        for (Request entry : request.maps("messages")) {
            ServiceBusMessage message =
                    IncomingMessages.toMessage(client.reader().readMessage(entry.required("message", byte[].class)));
            if (message.scheduledEnqueueTime() == null) {
                throw new IllegalArgumentException("A message to schedule needs x-opt-scheduled-enqueue-time.");
            }
            messages.add(message);
        }
        return client.onLoop(sender.schedule(messages, transaction))
                .thenApply(numbers -> Reply.of("sequence-numbers", numbers.toArray(new Long[0])));
    }

    CompletableFuture<Reply> cancelScheduled(Request request, @Nullable Transaction transaction) {
        return client.onLoop(sender.cancelScheduled(request.sequenceNumbers(), transaction))
                .thenApply(cancelled -> Reply.OK);
    }

    CompletableFuture<Reply> renewLocks(Request request) {
        ReceiverLink link = receiver(request, locking);
        List<Date> deadlines = new ArrayList<>();
        return forEachLocked(
                        link,
                        request,
                        delivery -> client.onLoop(link.renewLock(delivery))
                                .thenAccept(deadline -> deadlines.add(Date.from(client.onRealClock(deadline)))))
                .thenApply(renewed -> Reply.of("expirations", deadlines.toArray(new Date[0])));
    }

    CompletableFuture<Reply> settle(Request request, @Nullable Transaction transaction) {
        ReceiverLink link = receiver(request, locking);
        String status = request.text("disposition-status");
        Function<Delivery, CompletableFuture<Void>> settle;
        if (status.equals("released")) {
            settle = delivery -> {
                link.release(List.of(delivery));
                return CompletableFuture.allOf();
            };
        } else {
            Settlement settlement = new Settlement(
                    outcome(status),
                    request.nested("properties-to-modify").values(),
                    request.optionalText("deadletter-reason"),
                    request.optionalText("deadletter-description"));
            settle = delivery -> client.onLoop(link.settle(delivery, settlement, transaction));
        }
        return forEachLocked(link, request, settle).thenApply(settled -> {
            client.locksMayHaveEnded();
            return Reply.OK;
        });
    }

    void close() {
        sender.close();
        locking.close();
        deleting.close();
    }

    /** A request that names a session acts through the link that holds it. */
    private ReceiverLink receiver(Request request, ReceiverLink withoutSession) {
        String sessionId = request.optionalText("session-id");
        return sessionId == null ? withoutSession : client.sessionLink(path, sessionId);
    }

    /** Finds every lock before acting on any, so that one lost lock changes nothing. */
    private static CompletableFuture<Void> forEachLocked(
            ReceiverLink link, Request request, Function<Delivery, CompletableFuture<Void>> action) {
        List<Delivery> deliveries = new ArrayList<>();
        request.lockTokens().forEach(token -> deliveries.add(link.findLocked(token)));
        CompletableFuture<Void> all = CompletableFuture.allOf();
        for (Delivery delivery : deliveries) {
            all = all.thenCompose(previous -> action.apply(delivery));
        }
        return all;
    }

    private static Settlement.Outcome outcome(String status) {
        return switch (status) {
            case "completed" -> Settlement.Outcome.COMPLETE;
            case "abandoned" -> Settlement.Outcome.ABANDON;
            case "defered" -> Settlement.Outcome.DEFER;
            case "suspended" -> Settlement.Outcome.DEAD_LETTER;
            default ->
                throw new IllegalArgumentException("disposition-status must be completed, abandoned, defered,"
                        + " suspended or released, but was '" + status + "'.");
        };
    }

    private List<Map<String, Object>> entries(List<Delivery> deliveries, boolean withBody, long maxBytes) {
        List<Map<String, Object>> entries = new ArrayList<>();
        long bytes = 0;
        for (int i = 0; i < deliveries.size() && bytes < maxBytes; i++) {
            ProtonBuffer encoded = client.encode(deliveries.get(i), withBody);
            bytes += encoded.getReadableBytes();
            UUID token = deliveries.get(i).lockToken();
            entries.add(token == null ? Map.of("message", encoded) : Map.of("message", encoded, "lock-token", token));
        }
        return entries;
    }
}
