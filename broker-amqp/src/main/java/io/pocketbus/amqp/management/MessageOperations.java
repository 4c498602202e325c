package io.pocketbus.amqp.management;

import static java.util.Objects.requireNonNullElse;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.amqp.context.ConnectionContext;
import io.pocketbus.amqp.messages.OutgoingMessages;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.SenderLink;
import io.pocketbus.spi.Settlement;
import io.pocketbus.spi.Transaction;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The management operations on an entity's messages. One that is given a session's link acts through it. */
final class MessageOperations {
    /** A peek may give fewer messages than were asked for, and stops once its reply has reached this size. */
    private static final int MAX_PEEK_BYTES = 8 * 1024 * 1024;

    private final ConnectionContext context;
    private final OutgoingMessages outgoing;
    private final SenderLink sender;
    private final ReceiverLink locking;
    private final ReceiverLink deleting;

    MessageOperations(ConnectionContext context, EntityPath path) {
        this.context = context;
        outgoing = new OutgoingMessages(context.clock(), context.peer(), path);
        sender = context.broker().openSender(path);
        locking = context.broker().openReceiver(path, ServiceBusReceiveMode.PEEK_LOCK);
        deleting = context.broker().openReceiver(path, ServiceBusReceiveMode.RECEIVE_AND_DELETE);
    }

    CompletableFuture<Reply> peek(Request request, @Nullable ReceiverLink session) {
        boolean withBody = !Objects.equals(request.optional("omit-message-body", Boolean.class), true);
        return context.ioThread()
                .resultOf(requireNonNullElse(session, locking)
                        .peek(request.number("from-sequence-number"), request.count("message-count")))
                .thenApply(deliveries -> Reply.ofList("messages", entries(deliveries, withBody, MAX_PEEK_BYTES)));
    }

    CompletableFuture<Reply> receiveDeferred(Request request, @Nullable ReceiverLink session) {
        ReceiverLink link =
                requireNonNullElse(session, request.number("receiver-settle-mode") == 0 ? deleting : locking);
        return context.ioThread()
                .resultOf(link.receiveDeferred(request.sequenceNumbers()))
                .thenApply(deliveries -> Reply.ofList("messages", entries(deliveries, true, Long.MAX_VALUE)));
    }

    CompletableFuture<Reply> schedule(Request request, @Nullable Transaction transaction) {
        List<ServiceBusMessage> messages = new ArrayList<>();
        for (Request entry : request.maps("messages")) {
            ServiceBusMessage message = context.incomingMessages()
                    .toMessage(context.reader().readMessage(entry.required("message", byte[].class)));
            if (message.scheduledEnqueueTime() == null) {
                throw new IllegalArgumentException("A message to schedule needs x-opt-scheduled-enqueue-time.");
            }
            messages.add(message);
        }
        return context.ioThread()
                .resultOf(sender.schedule(messages, transaction))
                .thenApply(numbers -> Reply.of("sequence-numbers", numbers.toArray(new Long[0])));
    }

    CompletableFuture<Reply> cancelScheduled(Request request, @Nullable Transaction transaction) {
        return context.ioThread()
                .resultOf(sender.cancelScheduled(request.sequenceNumbers(), transaction))
                .thenApply(cancelled -> Reply.OK);
    }

    CompletableFuture<Reply> renewLocks(Request request, @Nullable ReceiverLink session) {
        ReceiverLink link = requireNonNullElse(session, locking);
        List<Date> deadlines = new ArrayList<>();
        return forEachLocked(
                        link,
                        request,
                        delivery -> context.ioThread()
                                .resultOf(link.renewLock(delivery))
                                .thenAccept(deadline ->
                                        deadlines.add(Date.from(context.clock().deadlineForClient(deadline)))))
                .thenApply(renewed -> Reply.of("expirations", deadlines.toArray(new Date[0])));
    }

    CompletableFuture<Reply> settle(
            Request request, @Nullable ReceiverLink session, @Nullable Transaction transaction) {
        ReceiverLink link = requireNonNullElse(session, locking);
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
            settle = delivery -> context.ioThread().resultOf(link.settle(delivery, settlement, transaction));
        }
        return forEachLocked(link, request, settle).thenApply(settled -> {
            context.consumers().locksMayHaveEnded();
            return Reply.OK;
        });
    }

    CompletableFuture<Reply> delete(Request request, @Nullable ReceiverLink session) {
        Instant before = request.required("enqueued-time-utc", Instant.class);
        return context.ioThread()
                .resultOf(requireNonNullElse(session, deleting).deleteMessages(request.count("message-count"), before))
                .thenApply(count -> new Reply(count == 0 ? 204 : 200, Map.of("message-count", count)));
    }

    void close() {
        sender.close();
        locking.close();
        deleting.close();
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
            ByteBuffer encoded = outgoing.inReply(deliveries.get(i), withBody);
            bytes += encoded.remaining();
            UUID token = deliveries.get(i).lockToken();
            entries.add(token == null ? Map.of("message", encoded) : Map.of("message", encoded, "lock-token", token));
        }
        return entries;
    }
}
