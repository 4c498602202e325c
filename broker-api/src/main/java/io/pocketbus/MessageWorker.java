package io.pocketbus;

import io.pocketbus.internal.Calls;
import io.pocketbus.internal.Worker;
import io.pocketbus.internal.WorkerGroup;
import io.pocketbus.spi.Delivery;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Handles one message at a time: receive, run the handler, settle (LCK-11). It stays on its thread while more are ready. */
class MessageWorker extends Worker {
    /** How many messages to handle before giving the application's executor a chance to run something else. */
    private static final int TURN = 64;

    final Pump pump;
    final ServiceBusReceiver receiver;
    final WorkerGroup group;
    final LockKeeper keeper;

    private @Nullable CompletableFuture<List<Delivery>> request;
    /** Received, but not yet given to the handler. */
    private @Nullable ServiceBusReceivedMessage next;

    private int turnOnArrival;

    MessageWorker(Pump pump, ServiceBusReceiver receiver, WorkerGroup group) {
        this(pump, receiver, group, pump.lockKeeper(receiver));
    }

    MessageWorker(Pump pump, ServiceBusReceiver receiver, WorkerGroup group, LockKeeper keeper) {
        super(pump.scheduler);
        this.pump = pump;
        this.receiver = receiver;
        this.group = group;
        this.keeper = keeper;
    }

    @Override
    protected final void begin() {
        request = Calls.attemptReceive(receiver.link, 1);
        await(request);
    }

    @Override
    protected final void work() {
        Executor executor = pump.options.executor;
        boolean onExecutor = turnOnArrival > 0;
        int turn = turnOnArrival;
        turnOnArrival = 0;
        while (!isDismissed() && !group.isStopping()) {
            ServiceBusReceivedMessage message = next;
            if (message == null) {
                if (!take()) {
                    return;
                }
            } else if (executor == null || turn > 0) {
                next = null;
                turn = handle(message) ? Math.max(turn - 1, 0) : 0;
            } else {
                yieldTo(executor, onExecutor);
                return;
            }
        }
        leave();
    }

    @Override
    protected final void failed(Throwable failure) {
        pump.report(failure, ErrorSource.RECEIVE, null);
    }

    /** Parks until the request is done. */
    void await(CompletableFuture<List<Delivery>> pending) {
        park(pending);
    }

    /** Notes that a wait was cancelled without the worker being dismissed. */
    void timedOut() {}

    /** Notes that a message is in hand. */
    void taken(ServiceBusReceivedMessage message) {
        pump.keepLock(keeper, message, pump.options.maxAutoLockRenewalDuration());
    }

    /** Notes that the message in hand is settled, left to its lock or given back. */
    void finished() {
        keeper.unwatch();
    }

    /** Notes that the worker has done with its keeper. */
    void leaving() {
        keeper.stop();
    }

    /** Deals with a failed receive, and tells whether to go on at once: false if the worker has parked. */
    boolean receiveFailed(RuntimeException failure) {
        failed(failure);
        backOff();
        return false;
    }

    /** Takes the next message if there is one, and tells whether to go on at once: false if the worker has parked. */
    private boolean take() {
        CompletableFuture<List<Delivery>> pending = request != null ? request : Calls.attemptReceive(receiver.link, 1);
        if (!pending.isDone()) {
            request = pending;
            await(pending);
            return false;
        }
        request = null;
        if (pending.isCancelled()) {
            timedOut();
            return true;
        }
        try {
            next = new ServiceBusReceivedMessage(Calls.await(pending).get(0), receiver.receiveMode());
        } catch (ClosedException closed) {
            group.stop();
            return true;
        } catch (RuntimeException e) {
            return receiveFailed(e);
        }
        taken(next);
        return true;
    }

    private void yieldTo(Executor executor, boolean onExecutor) {
        if (onExecutor) {
            // By way of the scheduler, because an executor that runs tasks in place would deepen the stack.
            resumeLater();
            return;
        }
        try {
            moveTo(executor, () -> turnOnArrival = TURN);
        } catch (RuntimeException refusal) {
            giveBack();
            pump.report(refusal, ErrorSource.USER_CALLBACK, null);
            backOff();
        }
    }

    /** Runs the handler and settles. Tells whether to stay on this thread, which an interrupt asks to have back. */
    private boolean handle(ServiceBusReceivedMessage message) {
        Throwable failure = null;
        try {
            pump.options.onMessage.handle(new MessageContext(message, receiver, group));
        } catch (Throwable e) {
            failure = e;
            pump.report(e, ErrorSource.USER_CALLBACK, message);
        }
        // Cleared, or it would cut short the settlement and the handlers that follow.
        boolean interrupted = Thread.interrupted() || failure instanceof InterruptedException;
        finished();
        if (message.awaitsSettlement()) {
            settle(message, failure);
        }
        succeeded();
        return !interrupted;
    }

    private void settle(ServiceBusReceivedMessage message, @Nullable Throwable handlerFailure) {
        try {
            if (handlerFailure != null) {
                receiver.abandonMessage(message);
            } else if (pump.options.autoCompleteMessages()) {
                receiver.completeMessage(message);
            }
        } catch (RuntimeException e) {
            if (e instanceof SessionLockLostException) {
                group.stop();
            }
            if (!isLockLost(e) || !isLockLost(handlerFailure)) {
                pump.report(e, handlerFailure == null ? ErrorSource.COMPLETE : ErrorSource.ABANDON, message);
            }
        }
    }

    private void giveBack() {
        ServiceBusReceivedMessage message = next;
        CompletableFuture<List<Delivery>> pending = request;
        next = null;
        request = null;
        if (message != null) {
            finished();
            receiver.link.release(List.of(message.delivery()));
        }
        if (pending != null) {
            receiver.intake.withdraw(pending);
        }
    }

    private void leave() {
        giveBack();
        leaving();
        offerThread();
        group.leave();
    }

    private static boolean isLockLost(@Nullable Throwable failure) {
        return failure instanceof MessageLockLostException || failure instanceof SessionLockLostException;
    }
}
