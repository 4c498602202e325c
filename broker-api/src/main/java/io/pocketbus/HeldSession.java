package io.pocketbus;

import static java.util.Objects.requireNonNull;

import io.pocketbus.internal.Calls;
import io.pocketbus.internal.PrefetchingLink;
import io.pocketbus.internal.WorkerGroup;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.Scheduler;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A session while a processor holds it. Its lock is renewed without limit while the processor waits for a message, and
 * for the configured maximum while a handler runs.
 */
final class HeldSession {
    private static final Duration NO_LIMIT = ChronoUnit.FOREVER.getDuration();

    final WorkerGroup workers = new WorkerGroup();
    private final SessionPump pump;
    private final SessionKeepers keepers;
    private final PrefetchingLink link;
    private final ServiceBusReceiver receiver;
    private final ServiceBusSession session;
    private final AtomicInteger messagesInHand = new AtomicInteger();
    private int lanes;
    private boolean initialized;
    private volatile boolean failed;

    HeldSession(SessionPump pump, ReceiverLink accepted, SessionKeepers keepers) {
        this.pump = pump;
        this.keepers = keepers;
        link = pump.buffered(accepted);
        receiver = pump.receiverOn(link);
        session = requireNonNull(receiver.session());
    }

    /** Runs the initializing handler. */
    void initialize() {
        initialized = call(pump.sessionOptions.onSessionInitializing);
    }

    /** Starts on the messages, unless the initializing handler threw. */
    void start() {
        if (initialized) {
            workers.resize(
                    pump.sessionOptions.maxConcurrentCallsPerSession(), () -> new Lane(keepers.get(lanes++, receiver)));
        } else {
            failed = true;
            workers.stop();
        }
    }

    /** Runs the closing handler and frees the session, once its workers have finished. */
    void close() {
        try {
            link.releaseBuffer();
            if (initialized) {
                call(pump.sessionOptions.onSessionClosing);
            }
        } finally {
            receiver.closeNow();
        }
    }

    /** Tells whether the session ended in a failure that accepting it again at once would only repeat. */
    boolean hasFailed() {
        return failed;
    }

    private boolean call(ProcessorHandler<ServiceBusSession> handler) {
        if (handler == SessionProcessorOptions.NO_HANDLER) {
            return true;
        }
        // No lane is at work before or after the messages, so the first one's keeper is free.
        LockKeeper keeper = keepers.get(0, receiver);
        pump.keepLock(keeper, session, pump.options.maxAutoLockRenewalDuration());
        try {
            handler.handle(session);
            return true;
        } catch (Throwable e) {
            pump.report(e, ErrorSource.USER_CALLBACK, null);
            return false;
        } finally {
            keeper.unwatch();
        }
    }

    /** One of the calls that may run at once within the session. */
    private final class Lane extends MessageWorker {
        Lane(LockKeeper keeper) {
            super(HeldSession.this.pump, HeldSession.this.receiver, workers, keeper);
        }

        @Override
        void await(CompletableFuture<List<Delivery>> pending) {
            if (!pending.isDone()) {
                pump.keepLock(keeper, session, NO_LIMIT);
                Duration idle = HeldSession.this.pump.sessionOptions.sessionIdleTimeout();
                Scheduler.Cancellable timer =
                        pump.scheduler.schedule(idle, Scheduler.Phase.TIMEOUT, () -> pending.cancel(false));
                Calls.whenDone(pending, timer::cancel);
            }
            park(pending);
        }

        @Override
        void timedOut() {
            if (messagesInHand.get() == 0 && HeldSession.this.pump.sessionsTakeTurns()) {
                workers.stop();
            }
        }

        @Override
        void taken(ServiceBusReceivedMessage message) {
            messagesInHand.incrementAndGet();
            pump.keepLock(keeper, session, pump.options.maxAutoLockRenewalDuration());
        }

        @Override
        void finished() {
            messagesInHand.decrementAndGet();
        }

        @Override
        void leaving() {
            keeper.unwatch();
        }

        @Override
        boolean receiveFailed(RuntimeException failure) {
            failed = !(failure instanceof SessionLockLostException);
            workers.stop();
            failed(failure);
            return true;
        }
    }
}
