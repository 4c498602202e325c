package io.pocketbus.azure.links;

import com.azure.messaging.servicebus.ServiceBusReceiverAsyncClient;
import io.pocketbus.SessionLockLostException;
import io.pocketbus.azure.errors.Failures;
import io.pocketbus.spi.SessionLock;
import io.pocketbus.spi.Transaction;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A link's hold on a session. */
final class AzureSession implements SessionLock {
    final ServiceBusReceiverAsyncClient client;

    private final SdkConnection sdk;
    private volatile Instant lockedUntil = Instant.EPOCH;
    private volatile boolean lost;

    /** {@link #lockedUntil} is known after the first {@link #renew}: the SDK does not pass on what the attach said. */
    AzureSession(SdkConnection sdk, ServiceBusReceiverAsyncClient client) {
        this.sdk = sdk;
        this.client = client;
    }

    @Override
    public String sessionId() {
        return client.getSessionId();
    }

    @Override
    public Instant lockedUntil() {
        return lockedUntil;
    }

    @Override
    public CompletableFuture<Instant> renew() {
        checkHeld();
        return sdk.retriedRequest(
                () -> client.renewSessionLock().map(OffsetDateTime::toInstant).doOnNext(end -> lockedUntil = end));
    }

    @Override
    public CompletableFuture<byte @Nullable []> getState() {
        checkHeld();
        return sdk.retriedRequest(client::getSessionState);
    }

    @Override
    public CompletableFuture<Void> setState(byte @Nullable [] state, @Nullable Transaction transaction) {
        if (transaction != null) {
            throw Failures.notInSdk("set a session's state in a transaction", "Set it before or after the commit.");
        }
        checkHeld();
        byte[] copy = state == null ? null : state.clone();
        return sdk.retriedRequest(() -> client.setSessionState(copy));
    }

    /** Requests name only the session, so without this check they could act on a later holder's lock. */
    void checkHeld() {
        if (lost) {
            throw lockLost(null);
        }
    }

    /** Remembers the loss of the lock if the call reports it, as the link may hear of it only later. */
    <T> CompletableFuture<T> watch(CompletableFuture<T> call) {
        return call.whenComplete((value, failure) -> {
            if (failure != null && Failures.translate(failure) instanceof SessionLockLostException) {
                lost = true;
            }
        });
    }

    void markLost() {
        lost = true;
    }

    SessionLockLostException lose(@Nullable Throwable cause) {
        markLost();
        return lockLost(cause);
    }

    private SessionLockLostException lockLost(@Nullable Throwable cause) {
        return new SessionLockLostException(
                "The lock on session '" + sessionId() + "' has ended: it expired, or its link was closed. Accept the"
                        + " session again, and renew the lock if processing takes long.",
                cause);
    }
}
