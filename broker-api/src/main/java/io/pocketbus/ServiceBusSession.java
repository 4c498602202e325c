package io.pocketbus;

import io.pocketbus.internal.Calls;
import io.pocketbus.spi.SessionLock;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The session that a receiver holds, and with it the lock on all of the session's messages. Once that lock has ended,
 * calls fail with {@link SessionLockLostException}.
 */
public final class ServiceBusSession extends Renewable {
    private final EntityHandle receiver;
    private final SessionLock lock;
    private final Instant firstLockEnd;

    ServiceBusSession(EntityHandle receiver, SessionLock lock) {
        this.receiver = receiver;
        this.lock = lock;
        firstLockEnd = lock.lockedUntil();
    }

    /** Returns the session's id. */
    public String sessionId() {
        return lock.sessionId();
    }

    /** Returns when the session's lock ends, as of its latest renewal. */
    @Override
    public Instant lockedUntil() {
        return lock.lockedUntil();
    }

    /** Returns a copy of the session's state, or null if it has none. */
    public byte @Nullable [] getState() {
        return this.<byte @Nullable []>finish(Calls.<byte @Nullable []>start(this::readState));
    }

    /** As {@link #getState()}, without blocking. */
    public CompletableFuture<byte @Nullable []> getStateAsync() {
        return this.<byte @Nullable []>async(this::readState);
    }

    /**
     * Stores state that outlives the messages and passes to the session's next receiver. Null clears it.
     *
     * @throws MessageSizeExceededException if the state is larger than the tier allows
     */
    public void setState(byte @Nullable [] state) {
        finish(Calls.start(() -> openLock().setState(state, null)));
    }

    /** As {@link #setState(byte[])}, taking effect when the transaction commits. */
    public void setState(byte @Nullable [] state, ServiceBusTransaction transaction) {
        finish(Calls.start(() -> openLock().setState(state, transaction.enlist(receiver.client))));
    }

    /** As {@link #setState(byte[])}, without blocking. */
    public CompletableFuture<Void> setStateAsync(byte @Nullable [] state) {
        return async(() -> openLock().setState(state, null));
    }

    /** As {@link #setState(byte[], ServiceBusTransaction)}, without blocking. */
    public CompletableFuture<Void> setStateAsync(byte @Nullable [] state, ServiceBusTransaction transaction) {
        return async(() -> openLock().setState(state, transaction.enlist(receiver.client)));
    }

    /** Restarts the session's lock and returns its new end. */
    public Instant renewLock() {
        return finish(Calls.start(this::renew));
    }

    /** As {@link #renewLock()}, without blocking. */
    public CompletableFuture<Instant> renewLockAsync() {
        return async(this::renew);
    }

    @Override
    public String toString() {
        return "ServiceBusSession[" + sessionId() + "]";
    }

    @Override
    Instant firstLockEnd() {
        return firstLockEnd;
    }

    @Override
    CompletableFuture<Instant> requestRenewal(ServiceBusReceiver through) {
        return renew();
    }

    /** Does nothing: the back end's lock knows its own end. */
    @Override
    void renewedUntil(Instant lockEnd) {}

    private CompletableFuture<Instant> renew() {
        return openLock().renew();
    }

    private CompletableFuture<byte @Nullable []> readState() {
        return openLock().getState();
    }

    private SessionLock openLock() {
        receiver.checkOpen();
        return lock;
    }

    private <T extends @Nullable Object> CompletableFuture<T> async(Supplier<CompletableFuture<T>> call) {
        return Calls.async(receiver.scheduler(), call, this::finish);
    }

    private <T extends @Nullable Object> T finish(CompletableFuture<T> call) {
        try {
            return Calls.await(call);
        } catch (SessionLockLostException e) {
            throw explain(e);
        }
    }
}
