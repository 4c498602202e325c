package io.pocketbus.internal.processor;

import io.pocketbus.ClosedException;
import io.pocketbus.ErrorSource;
import io.pocketbus.SessionCannotBeLockedException;
import io.pocketbus.internal.Calls;
import io.pocketbus.spi.ReceiverLink;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Accepts a session, has it handled until it is idle, released or lost, gives it up, and accepts the next. */
final class SessionWorker extends Worker {
    private final SessionPump pump;
    private final WorkerGroup group;
    private final SessionKeepers keepers;

    private @Nullable String listedId;
    private @Nullable CompletableFuture<ReceiverLink> request;
    private @Nullable HeldSession held;

    SessionWorker(SessionPump pump, WorkerGroup group) {
        super(pump.scheduler, pump.threads);
        this.pump = pump;
        this.group = group;
        keepers = new SessionKeepers(pump);
    }

    @Override
    void begin() {
        park(requestSession());
    }

    @Override
    void work() {
        CompletableFuture<?> awaited = step();
        while (awaited != null && awaited.isDone()) {
            awaited = step();
        }
        if (awaited != null && held != null) {
            park(awaited, held.run::stop);
        } else if (awaited != null) {
            park(awaited);
        }
    }

    @Override
    void failed(Throwable failure) {
        returnListedId();
        // A listed session that is held elsewhere is to be expected, and only waited for.
        if (!(failure instanceof SessionCannotBeLockedException)) {
            pump.report(failure, ErrorSource.ACCEPT_SESSION, null);
        }
    }

    /** Returns what the next step waits for, or null if the worker has left. */
    private @Nullable CompletableFuture<?> step() {
        HeldSession finished = held;
        CompletableFuture<ReceiverLink> answer = request;
        held = null;
        request = null;
        if (finished != null) {
            finished.close();
            returnListedId();
            if (finished.hasFailed()) {
                return pause();
            }
            succeeded();
        } else if (answer != null && !answer.isCancelled()) {
            HeldSession session = hold(answer);
            if (session != null) {
                return session.run.finished();
            }
        }
        returnListedId();
        if (mustFinish()) {
            keepers.stop();
            group.leave();
            return null;
        }
        return requestSession();
    }

    private CompletableFuture<?> requestSession() {
        listedId = pump.waitingIds.poll();
        if (listedId == null && !pump.takesAnySession()) {
            // A worker that was dismissed still has the session.
            return pause();
        }
        try {
            request = pump.connection.acceptSession(pump.path, pump.options.receiveMode(), listedId);
        } catch (RuntimeException e) {
            request = CompletableFuture.failedFuture(e);
        }
        return request;
    }

    /** Starts on the session that was accepted. Returns null if the worker must finish instead. */
    private @Nullable HeldSession hold(CompletableFuture<ReceiverLink> answer) {
        ReceiverLink link;
        try {
            link = Calls.await(answer);
        } catch (ClosedException closed) {
            group.stop();
            return null;
        }
        if (mustFinish()) {
            link.close();
            return null;
        }
        HeldSession session = new HeldSession(pump, link, keepers);
        held = session;
        session.start(this);
        return session;
    }

    /** A stop dismisses the workers one by one, and a later one must not take the session that an earlier one frees. */
    private boolean mustFinish() {
        return isDismissed() || group.isStopping();
    }

    private void returnListedId() {
        if (listedId != null) {
            pump.waitingIds.add(listedId);
            listedId = null;
        }
    }
}
