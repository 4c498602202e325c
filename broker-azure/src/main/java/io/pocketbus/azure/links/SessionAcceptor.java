package io.pocketbus.azure.links;

import static java.util.Objects.requireNonNull;

import com.azure.messaging.servicebus.ServiceBusReceiverAsyncClient;
import com.azure.messaging.servicebus.ServiceBusSessionReceiverAsyncClient;
import io.pocketbus.ClosedException;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.SessionCannotBeLockedException;
import io.pocketbus.SessionLockLostException;
import io.pocketbus.azure.errors.Failures;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.SessionLock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * Accepts one connection's sessions.
 *
 * <p>The SDK cannot withdraw a request for the next session. One whose caller has gone therefore serves the next caller
 * or, if there is none, frees the session that it gets.
 */
public final class SessionAcceptor {
    /** Sessions are freed in the background, yet whoever closes one expects any client to be able to accept it next. */
    private static final Map<String, Unfinished> BEING_FREED = new ConcurrentHashMap<>();

    private static final int ATTEMPTS_BY_NAME = 5;
    private static final Duration PAUSE = Duration.ofMillis(100);

    private final SdkConnection sdk;
    private final Unfinished beingFreed;
    private final Map<EntityPath, Line> lines = new HashMap<>();
    private final Map<String, CompletableFuture<AzureReceiver>> acceptedByName = new HashMap<>();
    private final Sinks.Empty<ServiceBusReceiverAsyncClient> closed = Sinks.empty();

    /** Accepts sessions of the named namespace. */
    public SessionAcceptor(SdkConnection sdk, String namespace) {
        this.sdk = sdk;
        beingFreed = BEING_FREED.computeIfAbsent(namespace, key -> new Unfinished());
    }

    /** As {@link io.pocketbus.spi.Connection#acceptSession}. */
    public synchronized CompletableFuture<ReceiverLink> accept(
            EntityPath path, ServiceBusReceiveMode mode, @Nullable String sessionId) {
        ServiceBusSessionReceiverAsyncClient source = sdk.sessionSource(path);
        Caller caller = new Caller(path, mode, new CompletableFuture<>());
        if (sessionId == null) {
            lines.computeIfAbsent(path, key -> new Line(source)).join(caller);
        } else {
            acceptByName(source, caller, sessionId);
        }
        return caller.result;
    }

    /** Fails the callers that still wait. */
    public void close() {
        sdk.scheduler.execute(
                () -> closed.tryEmitError(new ClosedException("The client is closed. Create a new one.")));
    }

    /** The SDK names such a link after its session, and would give the holder's link to a second caller. */
    private void acceptByName(ServiceBusSessionReceiverAsyncClient source, Caller caller, String sessionId) {
        String scope = sdk.options.crossEntityTransactions() ? "" : caller.path.toString();
        String key = scope.toLowerCase(Locale.ROOT) + "\n" + sessionId;
        CompletableFuture<AzureReceiver> earlier = acceptedByName.get(key);
        CompletableFuture<AzureReceiver> holder = new CompletableFuture<>();
        acceptedByName.put(key, holder);
        CompletableFuture<@Nullable AzureReceiver> stillHeld =
                earlier == null ? CompletableFuture.completedFuture(null) : ifStillHeld(earlier);
        var unused = stillHeld
                .thenCompose(held -> {
                    if (held != null) {
                        holder.complete(held);
                        throw new SessionCannotBeLockedException("Session '" + sessionId + "' is held by another"
                                + " receiver of this client. Close that one first, or accept another session.");
                    }
                    return openByName(() -> source.acceptSession(sessionId), caller, key, ATTEMPTS_BY_NAME);
                })
                .whenComplete((receiver, failure) -> {
                    if (failure == null) {
                        holder.complete(receiver);
                    } else if (holder.completeExceptionally(failure)) {
                        forget(key);
                    }
                    caller.answer(receiver, failure);
                });
    }

    /** For a moment after a link has closed the SDK still hands it out, which shows as a lock that is lost at once. */
    private CompletableFuture<AzureReceiver> openByName(
            Supplier<Mono<ServiceBusReceiverAsyncClient>> call, Caller caller, String key, int attempts) {
        return attach(call)
                .thenCompose(client -> open(client, caller, () -> forget(key)))
                .exceptionallyCompose(
                        failure -> attempts > 1 && Failures.translate(failure) instanceof SessionLockLostException
                                ? pause().thenCompose(later -> openByName(call, caller, key, attempts - 1))
                                : CompletableFuture.failedFuture(failure));
    }

    private static CompletableFuture<Long> pause() {
        return Mono.delay(PAUSE).toFuture();
    }

    /** Asks the service, which need not detach a link whose lock has ended. Such a link has to make way. */
    private static CompletableFuture<@Nullable AzureReceiver> ifStillHeld(CompletableFuture<AzureReceiver> earlier) {
        return earlier.thenCompose(receiver -> CompletableFuture.completedFuture(requireNonNull(receiver.session()))
                        .thenCompose(SessionLock::getState)
                        .handle((state, failure) -> {
                            if (failure == null || SdkConnection.mayPass(failure)) {
                                return receiver;
                            }
                            receiver.detach();
                            return null;
                        }))
                .exceptionally(neverHeld -> null);
    }

    private synchronized void forget(String key) {
        CompletableFuture<AzureReceiver> holder = acceptedByName.get(key);
        if (holder != null
                && holder.isDone()
                && (holder.isCompletedExceptionally() || holder.join().isDetached())) {
            acceptedByName.remove(key);
        }
    }

    private CompletableFuture<ServiceBusReceiverAsyncClient> attach(
            Supplier<Mono<ServiceBusReceiverAsyncClient>> call) {
        return beingFreed
                .all()
                .thenCompose(freed -> sdk.start(
                        () -> Mono.firstWithSignal(closed.asMono(), call.get()).map(sdk::adopt)));
    }

    private CompletableFuture<AzureReceiver> open(
            ServiceBusReceiverAsyncClient client, Caller caller, Runnable onFreed) {
        AzureSession session = new AzureSession(sdk, client);
        AzureReceiver receiver = new AzureReceiver(sdk, caller.path, caller.mode, session, closing -> {
            var unused = beingFreed.add(closing);
            session.markLost();
            onFreed.run();
        });
        return session.renew().thenApply(end -> receiver).whenComplete((opened, failure) -> {
            if (failure != null) {
                receiver.close();
            }
        });
    }

    private record Caller(EntityPath path, ServiceBusReceiveMode mode, CompletableFuture<ReceiverLink> result) {
        void answer(AzureReceiver receiver, @Nullable Throwable failure) {
            if (failure != null) {
                result.completeExceptionally(Failures.translate(failure));
            } else if (!result.complete(receiver)) {
                receiver.close();
            }
        }
    }

    /** The callers that wait for any session of one entity, and the requests that are out for them. */
    private final class Line {
        private final ServiceBusSessionReceiverAsyncClient source;
        private final Deque<Caller> callers = new ArrayDeque<>();
        private int requests;

        Line(ServiceBusSessionReceiverAsyncClient source) {
            this.source = source;
        }

        synchronized void join(Caller caller) {
            callers.removeIf(earlier -> earlier.result.isDone());
            callers.add(caller);
            if (requests < callers.size()) {
                requests++;
                var unused = attach(source::acceptNextSession).whenComplete(this::onAnswer);
            }
        }

        private void onAnswer(ServiceBusReceiverAsyncClient client, @Nullable Throwable failure) {
            Caller caller = nextCaller();
            if (failure != null) {
                if (caller != null) {
                    caller.result.completeExceptionally(Failures.translate(failure));
                }
            } else if (caller == null) {
                var unused = beingFreed.add(sdk.inBackgroundAfter(CompletableFuture.allOf(), () -> sdk.close(client)));
            } else {
                var unused = open(client, caller, () -> {}).whenComplete(caller::answer);
            }
        }

        private synchronized @Nullable Caller nextCaller() {
            requests--;
            callers.removeIf(caller -> caller.result.isDone());
            return callers.poll();
        }
    }
}
