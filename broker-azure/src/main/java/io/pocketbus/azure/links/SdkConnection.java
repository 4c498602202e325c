package io.pocketbus.azure.links;

import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import com.azure.messaging.servicebus.ServiceBusReceiverAsyncClient;
import com.azure.messaging.servicebus.ServiceBusSenderAsyncClient;
import com.azure.messaging.servicebus.ServiceBusSessionReceiverAsyncClient;
import io.pocketbus.ClientOptions;
import io.pocketbus.ClosedException;
import io.pocketbus.OperationTimeoutException;
import io.pocketbus.RetryMode;
import io.pocketbus.ServiceBusCommunicationException;
import io.pocketbus.ServiceBusConnectionException;
import io.pocketbus.ServiceBusServerBusyException;
import io.pocketbus.azure.errors.Failures;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.Scheduler;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/**
 * The SDK's clients that share one socket, which stays open until the last of them closes. Every receiver takes locks,
 * with no prefetch, automatic completion or renewal: the Pocketbus clients do those themselves.
 */
public final class SdkConnection {
    /** How long closing waits for messages and sessions to be given back. Past it, their locks run out. */
    static final Duration CLOSING_TIME = Duration.ofSeconds(5);

    /** The SDK's transactions belong to the connection, but are begun through a client of some entity. */
    private static final EntityPath ANY_ENTITY = EntityPath.parse("transactions");

    final SdkInternals internals = new SdkInternals();
    final ClientOptions options;
    final Scheduler scheduler;

    private final ServiceBusClientBuilder builder;
    private final Map<EntityPath, ServiceBusSenderAsyncClient> senders = new HashMap<>();
    private final Map<EntityPath, ServiceBusReceiverAsyncClient> managers = new HashMap<>();
    private final Map<EntityPath, ServiceBusSessionReceiverAsyncClient> sessionSources = new HashMap<>();
    private final Set<ServiceBusReceiverAsyncClient> receivers = ConcurrentHashMap.newKeySet();
    private final Unfinished tidying = new Unfinished();
    private final Unfinished draining = new Unfinished();
    private boolean closed;

    /** Takes a builder that nobody else uses. */
    public SdkConnection(ServiceBusClientBuilder builder, ClientOptions options, Scheduler scheduler) {
        this.builder = builder;
        this.options = options;
        this.scheduler = scheduler;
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
        return draining.all();
    }

    CompletableFuture<?> trackDrain(CompletableFuture<?> drain) {
        return draining.add(drain);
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
        checkOpen();
        return managers.computeIfAbsent(path, this::newReceiver);
    }

    synchronized ServiceBusReceiverAsyncClient newReceiver(EntityPath path) {
        // Keeps the socket open when this receiver closes.
        coordinator();
        return adopt(builder.receiver()
                .queueName(path.toString())
                .prefetchCount(0)
                .disableAutoComplete()
                .maxAutoLockRenewDuration(Duration.ZERO)
                .buildAsyncClient());
    }

    synchronized ServiceBusSessionReceiverAsyncClient sessionSource(EntityPath path) {
        checkOpen();
        return sessionSources.computeIfAbsent(
                path,
                key -> builder.sessionReceiver()
                        .queueName(key.toString())
                        .prefetchCount(0)
                        .disableAutoComplete()
                        .maxAutoLockRenewDuration(Duration.ZERO)
                        .buildAsyncClient());
    }

    ServiceBusReceiverAsyncClient adopt(ServiceBusReceiverAsyncClient receiver) {
        receivers.add(receiver);
        return receiver;
    }

    boolean isOpen(ServiceBusReceiverAsyncClient receiver) {
        return receivers.contains(receiver);
    }

    /** May block, so it belongs in {@link #inBackgroundAfter}. */
    void close(ServiceBusReceiverAsyncClient receiver) {
        if (receivers.remove(receiver)) {
            receiver.close();
        }
    }

    /** Runs a closing step on a thread that may block, when the work has ended or has had its time. */
    CompletableFuture<?> inBackgroundAfter(CompletableFuture<?> work, Runnable step) {
        return finishBeforeClosing(work.handle((value, failure) -> true)
                .completeOnTimeout(false, CLOSING_TIME.toMillis(), TimeUnit.MILLISECONDS)
                .thenRunAsync(step, scheduler));
    }

    <T> CompletableFuture<T> finishBeforeClosing(CompletableFuture<T> work) {
        return tidying.add(work);
    }

    /** Starts a call, and gives its failure as one of our exceptions. */
    static <T> CompletableFuture<T> start(Supplier<Mono<T>> call) {
        return Mono.defer(call).onErrorMap(Failures::translate).toFuture();
    }

    /** Starts a call that the SDK may send by request and response, where it sets no time limit. */
    <T> CompletableFuture<T> request(Supplier<Mono<T>> call) {
        return start(() -> call.get().timeout(options.tryTimeout()));
    }

    /** As {@link #request}, for a call that does no harm twice. The SDK retries only sends and links. */
    <T> CompletableFuture<T> repeatableRequest(Supplier<Mono<T>> call) {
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

    private void checkOpen() {
        if (closed) {
            throw new ClosedException("The client is closed. Create a new one.");
        }
    }

    /** Needs no lock: nothing is added to the maps once the connection is closed. */
    private void closeClients() {
        try {
            List.copyOf(receivers).forEach(this::close);
        } finally {
            sessionSources.values().forEach(ServiceBusSessionReceiverAsyncClient::close);
            senders.values().forEach(ServiceBusSenderAsyncClient::close);
        }
    }
}
