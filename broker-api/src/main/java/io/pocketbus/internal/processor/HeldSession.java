package io.pocketbus.internal.processor;

import static java.util.Objects.requireNonNull;

import io.pocketbus.ProcessorHandler;
import io.pocketbus.ServiceBusSession;
import io.pocketbus.SessionLockLostException;
import io.pocketbus.internal.Access;
import io.pocketbus.internal.Calls;
import io.pocketbus.internal.LockKeeper;
import io.pocketbus.internal.RenewableLock;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.Scheduler;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A session while a processor holds it. Its lock is renewed without limit while the processor waits for a message or a
 * retry, and for the configured maximum while a handler runs.
 */
final class HeldSession {
    final Run run;
    private final SessionPump pump;
    private final SessionKeepers keepers;
    private final Source source;
    private final ServiceBusSession session;
    private final RenewableLock lock;
    private final AtomicInteger messagesInHand = new AtomicInteger();
    private int workersStarted;
    private boolean initialized;
    private volatile boolean failed;

    HeldSession(SessionPump pump, ReceiverLink accepted, SessionKeepers keepers) {
        this.pump = pump;
        this.keepers = keepers;
        // One message that waits for a retry holds up the rest, which keeps the session's order.
        run = new Run(pump, 1);
        source = pump.sourceOn(accepted);
        session = requireNonNull(source.receiver().session());
        lock = Access.INSTANCE.lockOf(source.receiver(), session);
    }

    /** Runs the initializing handler and then, unless that threw, handles on the holder's thread what is ready. */
    void start(Worker holder) {
        initialized = call(pump.onSessionInitializing);
        if (!initialized) {
            failed = true;
            run.stop();
            return;
        }
        Worker first = newWorker();
        run.workers.enlist(first);
        run.workers.resize(pump.options.maxConcurrentCallsPerSession(), this::newWorker);
        holder.lendThreadTo(first, run::stop);
    }

    /** Runs the closing handler and frees the session, once its run has finished. */
    void close() {
        try {
            source.link().releaseBuffer();
            if (initialized) {
                call(pump.onSessionClosing);
            }
        } finally {
            Access.INSTANCE.closeWithoutWaiting(source.receiver());
        }
    }

    /** Tells whether the session ended in a failure that accepting it again at once would only repeat. */
    boolean hasFailed() {
        return failed;
    }

    private Worker newWorker() {
        return new SessionMessageWorker(keepers.get(workersStarted++));
    }

    private boolean call(@Nullable ProcessorHandler<ServiceBusSession> handler) {
        if (handler == null) {
            return true;
        }
        // No message worker runs before or after the messages, so the first one's keeper is free.
        LockKeeper keeper = keepers.get(0);
        pump.keepLockForHandler(keeper, lock);
        try {
            handler.handle(session);
            return true;
        } catch (Throwable e) {
            pump.handlerFailed(e, null);
            return false;
        } finally {
            keeper.unwatch();
            // Cleared, or it would cut short the handlers that follow on this thread.
            Thread.interrupted();
        }
    }

    /** One of the calls that may run at once within the session. It gives the session up when it has been idle. */
    private final class SessionMessageWorker extends MessageWorker {
        private final LockKeeper keeper;

        SessionMessageWorker(LockKeeper keeper) {
            super(pump, source, run, keeper);
            this.keeper = keeper;
        }

        @Override
        void await(CompletableFuture<List<Delivery>> pending) {
            if (!pending.isDone()) {
                pump.keepLock(keeper, lock, LockKeeper.NO_LIMIT);
                Scheduler.Cancellable timer = pump.scheduler.schedule(
                        pump.options.sessionIdleTimeout(), Scheduler.Phase.TIMEOUT, () -> pending.cancel(false));
                Calls.whenDone(pending, timer::cancel);
            }
            park(pending);
        }

        @Override
        void timedOut() {
            if (messagesInHand.get() == 0 && pump.sessionsCompete()) {
                run.workers.stop();
            }
        }

        @Override
        void taken() {
            messagesInHand.incrementAndGet();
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
            run.stop();
            failed(failure);
            return true;
        }
    }
}
