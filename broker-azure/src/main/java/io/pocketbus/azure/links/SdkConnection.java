package io.pocketbus.azure.links;

import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import com.azure.messaging.servicebus.ServiceBusClientBuilder.ServiceBusReceiverClientBuilder;
import com.azure.messaging.servicebus.ServiceBusReceiverAsyncClient;
import com.azure.messaging.servicebus.ServiceBusReceiverClient;
import com.azure.messaging.servicebus.ServiceBusSenderAsyncClient;
import com.azure.messaging.servicebus.ServiceBusSessionReceiverAsyncClient;
import com.azure.messaging.servicebus.models.SubQueue;
import io.pocketbus.ClientOptions;
import io.pocketbus.ClosedException;
import io.pocketbus.OperationTimeoutException;
import io.pocketbus.RetryMode;
import io.pocketbus.ServiceBusCommunicationException;
import io.pocketbus.ServiceBusConnectionException;
import io.pocketbus.ServiceBusServerBusyException;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.azure.errors.Failures;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.Scheduler;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;

/**
 * The SDK's clients that share one socket, which stays open until the last of them closes. Every receiver takes locks,
 * with no prefetch, automatic completion or renewal: the Pocketbus clients do those themselves.
 */
public final class SdkConnection {
    /** How long closing waits for messages and sessions to be given back. Past it, their locks run out. */
    private static final Duration CLOSING_TIME = Duration.ofSeconds(5);

    /** The SDK's transactions belong to the connection, but are begun through a client of some entity. */
    private static final EntityPath ANY_ENTITY = EntityPath.parse("transactions");

    final UnreadableMessages unreadable = new UnreadableMessages();
    final ClientOptions options;
    final Scheduler scheduler;

    private final ServiceBusClientBuilder builder;
    private final reactor.core.scheduler.Scheduler ownThreads;
    private final Map<EntityPath, ServiceBusSenderAsyncClient> senders = new HashMap<>();
    private final Map<EntityPath, ServiceBusReceiverAsyncClient> managers = new HashMap<>();
    private final Map<EntityPath, ServiceBusSessionReceiverAsyncClient> sessionSources = new HashMap<>();
    private final Map<Object, Runnable> receiverClosers = new ConcurrentHashMap<>();
    private final Unfinished tidying = new Unfinished();
    private final Unfinished detaching = new Unfinished();
    private boolean closed;

    /** Takes a builder that nobody else uses. */
    public SdkConnection(ServiceBusClientBuilder builder, ClientOptions options, Scheduler scheduler) {
        this.builder = builder;
        this.options = options;
        this.scheduler = scheduler;
        ownThreads = Schedulers.fromExecutor(scheduler);
    }

    /** Closes the socket in the background, once the links have finished closing. */
    public synchronized void close() {
        if (!closed) {
            closed = true;
            var unused = inBackgroundAfter(tidying.all(), this::closeClients);
        }
    }

    /** As {@link io.pocketbus.spi.Connection#closedLinksAtRest}. */
    public CompletableFuture<?> closedLinksAtRest() {
        return detaching.all();
    }

    CompletableFuture<?> trackDetach(CompletableFuture<?> detach) {
        var unused = detaching.add(withinClosingTime(detach));
        return detach;
    }

    synchronized boolean isClosed() {
        return closed;
    }

    /** The SDK keeps one link for each entity whatever is closed, so senders share a client too. */
    synchronized ServiceBusSenderAsyncClient sender(EntityPath path) {
        checkOpen();
        return senders.computeIfAbsent(
                path, key -> builder.sender().queueName(key.toString()).buildAsyncClient());
    }

    ServiceBusSenderAsyncClient coordinator() {
        return sender(ANY_ENTITY);
    }

    /** Returns a client that never receives, and therefore settles by request and response rather than on a link. */
    synchronized ServiceBusReceiverAsyncClient manager(EntityPath path) {
        return managers.computeIfAbsent(path, key -> {
            checkOpen();
            return adopt(receiverBuilder(key).buildAsyncClient());
        });
    }

    synchronized ServiceBusReceiverClient newReceiver(EntityPath path) {
        checkOpen();
        // Keeps the socket open when this receiver closes.
        manager(path);
        ServiceBusReceiverClient receiver = receiverBuilder(path).buildClient();
        receiverClosers.put(receiver, receiver::close);
        return receiver;
    }

    synchronized ServiceBusSessionReceiverAsyncClient sessionSource(EntityPath path) {
        checkOpen();
        return sessionSources.computeIfAbsent(path, key -> {
            var receiver = builder.sessionReceiver()
                    .prefetchCount(0)
                    .disableAutoComplete()
                    .maxAutoLockRenewDuration(Duration.ZERO);
            // This builder ignores its sub-queue. As a part of the name, the service gets to refuse it.
            return (key.subscription() == null || key.subQueue() != null
                            ? receiver.queueName(key.toString())
                            : receiver.topicName(key.name()).subscriptionName(key.subscription()))
                    .buildAsyncClient();
        });
    }

    ServiceBusReceiverAsyncClient adopt(ServiceBusReceiverAsyncClient receiver) {
        receiverClosers.put(receiver, receiver::close);
        return receiver;
    }

    /** Closes a receiving client of either kind. It may block, so it belongs in {@link #inBackgroundAfter}. */
    void close(Object receiver) {
        Runnable closer = receiverClosers.remove(receiver);
        if (closer != null) {
            closer.run();
        }
    }

    /** Runs a closing step on a thread that may block, when the work has ended or has had its time. */
    CompletableFuture<?> inBackgroundAfter(CompletableFuture<?> work, Runnable step) {
        return finishBeforeClosing(withinClosingTime(work).thenRunAsync(step, scheduler));
    }

    /** Completes normally when the work has ended in any way, or has had its time. */
    static CompletableFuture<?> withinClosingTime(CompletableFuture<?> work) {
        return work.handle((value, failure) -> true)
                .completeOnTimeout(false, CLOSING_TIME.toMillis(), TimeUnit.MILLISECONDS);
    }

    <T> CompletableFuture<T> finishBeforeClosing(CompletableFuture<T> work) {
        return tidying.add(work);
    }

    /**
     * Starts a call, and gives its failure as one of our exceptions. The call is never made on the caller's thread: the
     * SDK wakes its I/O thread through a channel, which an interrupt would close for everyone on the connection.
     */
    <T> CompletableFuture<T> start(Supplier<Mono<T>> call) {
        return Mono.defer(call)
                .subscribeOn(ownThreads)
                .cancelOn(ownThreads)
                .onErrorMap(Failures::translate)
                .toFuture();
    }

    /** Starts a call that the SDK may send by request and response, where it sets no time limit. */
    <T> CompletableFuture<T> request(Supplier<Mono<T>> call) {
        return start(() -> call.get().timeout(options.tryTimeout()));
    }

    /** As {@link #request}, with the client's retries. The SDK itself retries only what goes over a link. */
    <T> CompletableFuture<T> retriedRequest(Supplier<Mono<T>> call) {
        Duration pause = options.retryBackoffFactor();
        Retry retry = Retry.backoff(options.retryTotal(), pause)
                .maxBackoff(options.retryMode() == RetryMode.FIXED ? pause : options.retryBackoffMax())
                .filter(SdkConnection::mayPass)
                .onRetryExhaustedThrow((policy, last) -> last.failure());
        return start(() -> Mono.defer(call).timeout(options.tryTimeout()).retryWhen(retry));
    }

    /** Tells whether the failure is the network's or a busy service's, rather than an answer. */
    static boolean mayPass(Throwable failure) {
        RuntimeException kind = Failures.translate(failure);
        return kind instanceof ServiceBusServerBusyException
                || kind instanceof OperationTimeoutException
                || kind instanceof ServiceBusCommunicationException
                || kind instanceof ServiceBusConnectionException;
    }

    private ServiceBusReceiverClientBuilder receiverBuilder(EntityPath path) {
        ServiceBusReceiverClientBuilder receiver =
                builder.receiver().prefetchCount(0).disableAutoComplete().maxAutoLockRenewDuration(Duration.ZERO);
        if (path.subQueue() != null) {
            receiver.subQueue(
                    path.subQueue() == ServiceBusSubQueue.DEAD_LETTER
                            ? SubQueue.DEAD_LETTER_QUEUE
                            : SubQueue.TRANSFER_DEAD_LETTER_QUEUE);
        }
        // The link tells the service which kind of entity it expects, and the service refuses another kind.
        return path.subscription() == null
                ? receiver.queueName(path.name())
                : receiver.topicName(path.name()).subscriptionName(path.subscription());
    }

    private void checkOpen() {
        if (closed) {
            throw new ClosedException("The client is closed. Create a new one.");
        }
    }

    /** Needs no lock: nothing is added to the maps once the connection is closed. */
    private void closeClients() {
        try {
            List.copyOf(receiverClosers.keySet()).forEach(this::close);
        } finally {
            sessionSources.values().forEach(ServiceBusSessionReceiverAsyncClient::close);
            senders.values().forEach(ServiceBusSenderAsyncClient::close);
        }
    }
}
