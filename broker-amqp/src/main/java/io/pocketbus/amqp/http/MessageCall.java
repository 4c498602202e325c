package io.pocketbus.amqp.http;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.admin.AuthorizationRule.Right;
import io.pocketbus.amqp.messages.ClientClock;
import io.pocketbus.amqp.web.WebExchange;
import io.pocketbus.amqp.web.WebRequest;
import io.pocketbus.amqp.web.WebResponse;
import io.pocketbus.spi.Connection;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.Scheduler;
import io.pocketbus.spi.SenderLink;
import io.pocketbus.spi.Settlement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** One call of the REST operations on messages: sending, receiving, settling or renewing. No thread waits for it. */
final class MessageCall {
    private static final int DEFAULT_WAIT_SECONDS = 60;
    private static final int LONGEST_WAIT_SECONDS = 3_600;
    private static final Pattern LOCK_TOKEN = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private final Connection connection;
    private final WebExchange exchange;
    private final WebRequest request;
    private final Credentials credentials;

    MessageCall(Connection connection, WebExchange exchange, Credentials credentials) {
        this.connection = connection;
        this.exchange = exchange;
        this.request = exchange.request();
        this.credentials = credentials;
    }

    /** Returns false, and does nothing, if the request is for an entity, whose name may well end in "messages". */
    boolean answerIfAboutMessages() {
        String method = request.method();
        try {
            if (method.equals("POST") && hasMessagesAt(1)) {
                send(entityBefore(1, Right.SEND));
            } else if (method.equals("POST") && isHead()) {
                receive(entityBefore(2, Right.LISTEN), ServiceBusReceiveMode.PEEK_LOCK);
            } else if (method.equals("DELETE") && isHead()) {
                receive(entityBefore(2, Right.LISTEN), ServiceBusReceiveMode.RECEIVE_AND_DELETE);
            } else if (hasMessagesAt(3) && LOCK_TOKEN.matcher(fromEnd(1)).matches() && !request.isRead()) {
                useLock(entityBefore(3, Right.LISTEN), fromEnd(2), UUID.fromString(fromEnd(1)));
            } else {
                return false;
            }
        } catch (RuntimeException e) {
            refuse(e);
        }
        return true;
    }

    private void send(EntityPath path) {
        List<ServiceBusMessage> messages = PostedMessages.read(request);
        SenderLink link = connection.openSender(path);
        answerWhenDone(() -> link.send(messages, null), link::close, 201);
    }

    private void useLock(EntityPath path, String id, UUID token) {
        ReceiverLink link = connection.openReceiver(path, ServiceBusReceiveMode.PEEK_LOCK);
        answerWhenDone(() -> settleOrRenew(link, id, link.findLocked(token)), link::close, 200);
    }

    private CompletableFuture<?> settleOrRenew(ReceiverLink link, String id, Delivery locked) {
        if (!id.equals(Long.toString(locked.sequenceNumber()))
                && !id.equals(locked.message().messageId())) {
            throw new Refusal(404, "The lock token is not that of the message '" + id + "'. Use the reply's Location.");
        }
        return switch (request.method()) {
            case "DELETE" -> link.settle(locked, Settlement.COMPLETE, null);
            case "PUT" -> link.settle(locked, Settlement.of(Settlement.Outcome.ABANDON, Map.of()), null);
            case "POST" -> link.renewLock(locked);
            default ->
                throw new Refusal(405, "A locked message takes DELETE to complete, PUT to unlock and POST to renew.");
        };
    }

    private void receive(EntityPath path, ServiceBusReceiveMode mode) {
        Duration wait = longestWait();
        ReceiverLink link = connection.openReceiver(path, mode);
        CompletableFuture<List<Delivery>> received = start(() -> wait.isZero() ? link.poll(1) : link.receive(1));
        // The caller waits on the real clock, whichever time the namespace follows.
        Scheduler.Cancellable timeout = received.isDone()
                ? () -> {}
                : connection.scheduler().scheduleInRealTime(wait, () -> received.cancel(false));
        whenDone(received, () -> {
            timeout.cancel();
            link.close();
            List<Delivery> deliveries = received.isCancelled() ? List.of() : received.join();
            if (deliveries.isEmpty()) {
                exchange.respond(WebResponse.empty(204));
            } else {
                deliver(link, deliveries);
            }
        });
        if (!received.isDone()) {
            exchange.onAbandoned(() -> received.cancel(false));
        }
    }

    /** A message that does not reach the caller, for whatever reason, goes back. */
    private void deliver(ReceiverLink link, List<Delivery> deliveries) {
        try {
            String messagesUrl = new AtomWriter(HttpApi.originOf(request)).urlOf(before(1));
            exchange.respond(new ReceivedMessage(deliveries.get(0), clock()).response(messagesUrl));
        } catch (RuntimeException e) {
            link.release(deliveries);
            throw e;
        }
        exchange.onAbandoned(() -> link.release(deliveries));
    }

    private ClientClock clock() {
        return new ClientClock(connection);
    }

    private Duration longestWait() {
        String seconds = request.query().getOrDefault("timeout", Integer.toString(DEFAULT_WAIT_SECONDS));
        if (!seconds.matches("\\d{1,4}") || Integer.parseInt(seconds) > LONGEST_WAIT_SECONDS) {
            throw new Refusal(
                    400, "timeout must be from 0 to " + LONGEST_WAIT_SECONDS + " seconds, but was '" + seconds + "'.");
        }
        return Duration.ofSeconds(Integer.parseInt(seconds));
    }

    private void answerWhenDone(Supplier<CompletableFuture<?>> operation, Runnable closeLink, int status) {
        CompletableFuture<?> done = start(() -> operation.get().thenRun(() -> {}));
        whenDone(done, () -> {
            closeLink.run();
            done.join();
            exchange.respond(WebResponse.empty(status));
        });
    }

    private static <T> CompletableFuture<T> start(Supplier<CompletableFuture<T>> operation) {
        try {
            return operation.get();
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** A future may complete under the engine's lock, so what follows it runs on another thread. */
    private void whenDone(CompletableFuture<?> future, Runnable answer) {
        Runnable orRefuse = () -> {
            try {
                answer.run();
            } catch (RuntimeException e) {
                refuse(e);
            }
        };
        if (future.isDone()) {
            orRefuse.run();
        } else {
            var unused = future.whenComplete(
                    (result, failure) -> connection.scheduler().execute(orRefuse));
        }
    }

    private void refuse(RuntimeException failure) {
        exchange.respond(Refusal.ofMessageOperation(failure).response());
    }

    private EntityPath entityBefore(int distance, Right needed) {
        String path = before(distance);
        credentials.require(path, needed);
        return EntityPath.parse(path);
    }

    private boolean isHead() {
        return hasMessagesAt(2) && fromEnd(1).equalsIgnoreCase("head");
    }

    private boolean hasMessagesAt(int distance) {
        return request.segments().size() > distance && fromEnd(distance).equalsIgnoreCase("messages");
    }

    private String fromEnd(int distance) {
        return request.segments().get(request.segments().size() - distance);
    }

    private String before(int distance) {
        return String.join("/", request.segments().subList(0, request.segments().size() - distance));
    }
}
