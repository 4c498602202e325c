package io.pocketbus;

import static java.util.Objects.requireNonNull;

import io.pocketbus.internal.Arguments;
import io.pocketbus.internal.LockKeeper;
import java.time.Duration;
import java.time.Instant;

/**
 * Keeps the locks of messages and sessions alive while they are worked on. Give it to a receiver with {@link
 * ReceiverOptions.Builder#autoLockRenewer}, or {@link #register} single locks.
 *
 * <p>It follows the time of each receiver's namespace and has no threads of its own. Renewal ends when the message is
 * settled, when the receiver or the renewer is closed, when a renewal fails, or when the maximum duration has passed
 * since receipt. The last two leave a {@link Renewable#autoRenewError()}.
 */
public final class AutoLockRenewer implements AutoCloseable {
    private static final FailureHandler IGNORE = (renewable, error) -> {};

    private final Duration maxLockRenewalDuration;
    private final FailureHandler onLockRenewFailure;
    private volatile boolean closed;

    /** Hears of a renewal that failed. It is not called when the maximum duration merely ends. */
    @FunctionalInterface
    public interface FailureHandler {
        /** Handles the failure, on a background thread. */
        void onLockRenewFailure(Renewable renewable, ServiceBusException error);
    }

    /** Creates a renewer that keeps each lock for up to five minutes. */
    public AutoLockRenewer() {
        this(Duration.ofMinutes(5));
    }

    /** Creates a renewer that keeps each lock for up to the given time. */
    public AutoLockRenewer(Duration maxLockRenewalDuration) {
        this(maxLockRenewalDuration, IGNORE);
    }

    /** Creates a renewer that keeps each lock for up to the given time, and reports failures. */
    public AutoLockRenewer(Duration maxLockRenewalDuration, FailureHandler onLockRenewFailure) {
        this.maxLockRenewalDuration = Arguments.positive("maxLockRenewalDuration", maxLockRenewalDuration);
        this.onLockRenewFailure = requireNonNull(onLockRenewFailure, "onLockRenewFailure");
    }

    /**
     * Keeps the lock of a message, or of the receiver's session. Registering again replaces the earlier registration.
     *
     * @throws IllegalArgumentException if the message has no lock of its own: it was peeked, deleted on receipt or
     *     settled, or is in a session
     * @throws IllegalStateException if the renewer or the receiver is closed
     */
    public void register(ServiceBusReceiver receiver, Renewable renewable) {
        register(receiver, renewable, maxLockRenewalDuration);
    }

    /** As {@link #register(ServiceBusReceiver, Renewable)}, with a maximum duration for this lock alone. */
    public void register(ServiceBusReceiver receiver, Renewable renewable, Duration maxLockRenewalDuration) {
        register(receiver, renewable, maxLockRenewalDuration, onLockRenewFailure);
    }

    /** As {@link #register(ServiceBusReceiver, Renewable)}, with a maximum duration and a handler for this lock alone. */
    public void register(
            ServiceBusReceiver receiver,
            Renewable renewable,
            Duration maxLockRenewalDuration,
            FailureHandler onLockRenewFailure) {
        Arguments.positive("maxLockRenewalDuration", maxLockRenewalDuration);
        requireNonNull(onLockRenewFailure, "onLockRenewFailure");
        checkOpen();
        receiver.checkOpen();
        if (renewable.lockedUntil() == null) {
            throw new IllegalArgumentException(renewable + " has no lock to renew: it was peeked, deleted on receipt"
                    + " or settled, or it is in a session. For a session, register receiver.session().");
        }
        new Registration(receiver, onLockRenewFailure).keep(renewable, maxLockRenewalDuration);
    }

    /** Stops all renewals. The locks then run out as usual. */
    @Override
    public void close() {
        closed = true;
    }

    /** Registers what a receiver has just taken, which is too late to refuse. */
    void registerReceived(ServiceBusReceiver receiver, Renewable renewable) {
        new Registration(receiver, onLockRenewFailure).keep(renewable, maxLockRenewalDuration);
    }

    void checkOpen() {
        if (closed) {
            throw new IllegalStateException(
                    "The AutoLockRenewer is closed. Keep it open while its receivers are in use.");
        }
    }

    private final class Registration extends LockKeeper {
        private final ServiceBusReceiver receiver;
        private final FailureHandler handler;

        Registration(ServiceBusReceiver receiver, FailureHandler handler) {
            super(receiver.scheduler());
            this.receiver = receiver;
            this.handler = handler;
        }

        void keep(Renewable renewable, Duration allowance) {
            receiver.lockKeepers.add(this);
            renewable.keepWith(this);
            watch(new ReceiverLock(receiver, renewable), allowance);
            if (renewable.lockedUntil() == null || !isWanted()) {
                stop();
            }
        }

        @Override
        protected boolean isWanted() {
            return !closed && !receiver.isClosed();
        }

        /** Receiving reads no clock, so the time of receipt is worked out from the first lock. */
        @Override
        protected Instant allowanceStart(Renewable target, Instant watchedSince, Duration lockDuration) {
            Instant receipt = target.firstLockEnd().minus(lockDuration);
            return receipt.isBefore(watchedSince) ? receipt : watchedSince;
        }

        @Override
        protected void renewalFailed(Renewable target, AutoLockRenewFailedException failure) {
            handler.onLockRenewFailure(target, failure);
        }

        @Override
        protected void ended() {
            receiver.lockKeepers.remove(this);
        }
    }
}
