package io.pocketbus.internal.processor;

import io.pocketbus.ClosedException;
import io.pocketbus.ErrorSource;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.internal.Access;
import io.pocketbus.internal.Calls;
import io.pocketbus.internal.LockKeeper;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.ReceiverLink;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Handles one message at a time: receive, run the handler, settle. It stays on its thread while more are ready. */
class MessageWorker extends Worker {
    private static final Access ACCESS = Access.INSTANCE;
    /** How many messages to handle before giving the application's executor a chance to run something else. */
    private static final int MESSAGES_PER_TASK = 64;

    private final Pump pump;
    private final ReceiverLink link;
    private final ServiceBusReceiver receiver;
    private final Run run;
    private final LockKeeper keeper;
    private final Settling settling;

    private @Nullable CompletableFuture<List<Delivery>> request;
    /** Received, and waiting for a call of the handler. */
    private @Nullable ServiceBusReceivedMessage inHand;

    private boolean arrivedOnExecutor;
    private boolean pausedForMemory;

    MessageWorker(Pump pump, Source source, Run run, LockKeeper keeper) {
        super(pump.scheduler, pump.threads);
        this.pump = pump;
        this.link = source.link();
        this.receiver = source.receiver();
        this.run = run;
        this.keeper = keeper;
        settling = new Settling(pump, source, run);
    }

    @Override
    final void begin() {
        request = Calls.attemptReceive(link, 1);
        await(request);
    }

    @Override
    final void work() {
        Executor executor = pump.settings.executor();
        boolean onExecutor = arrivedOnExecutor;
        arrivedOnExecutor = false;
        int callsLeft = onExecutor ? MESSAGES_PER_TASK : 0;
        while (!isDismissed() && !run.isStopping()) {
            ServiceBusReceivedMessage message = inHand;
            if (message == null) {
                if (!take()) {
                    return;
                }
            } else if (executor != null && callsLeft-- == 0) {
                yieldTo(executor, onExecutor);
                return;
            } else if (!handle(message)) {
                return;
            }
        }
        if (!pump.connection.canRelease() && !handleLast()) {
            return;
        }
        giveBack();
        leaving();
        run.workers.leave();
    }

    @Override
    final void failed(Throwable failure) {
        pump.report(failure, ErrorSource.RECEIVE, null);
    }

    /** Parks until the request is done. */
    void await(CompletableFuture<List<Delivery>> pending) {
        park(pending);
    }

    /** Notes that a wait was cancelled without the worker being dismissed. */
    void timedOut() {}

    /** Notes that a message is in hand. */
    void taken() {}

    /** Notes that the handler has done with the message in hand, or that it is given back. */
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
        if (request == null && run.waiting.isFull()) {
            keeper.unwatch();
            park(run.waiting.room());
            return false;
        }
        CompletableFuture<List<Delivery>> pending = request != null ? request : Calls.attemptReceive(link, 1);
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
        ServiceBusReceivedMessage message;
        try {
            message = ACCESS.newMessage(Calls.await(pending).get(0), receiver.receiveMode());
        } catch (ClosedException closed) {
            run.stop();
            return true;
        } catch (RuntimeException e) {
            return receiveFailed(e);
        }
        if (!settling.holdsBack(message)) {
            inHand = message;
            taken();
            pump.keepLockForHandler(keeper, Pump.lockCovering(receiver, message));
        }
        return true;
    }

    /** Handles what has been received already, and tells whether to go on at once: false if the worker has parked. */
    private boolean handleLast() {
        if (request != null && hasMessages(request)) {
            take();
        }
        return inHand == null || pausedForMemory || handle(inHand);
    }

    /** Calls the request off, and tells whether that came too late. */
    private static boolean hasMessages(CompletableFuture<List<Delivery>> request) {
        return !request.cancel(false) && !request.isCompletedExceptionally();
    }

    private void yieldTo(Executor executor, boolean onExecutor) {
        if (onExecutor) {
            // By way of the scheduler, because an executor that runs tasks in place would deepen the stack.
            resumeLater();
            return;
        }
        try {
            moveTo(executor, () -> arrivedOnExecutor = true);
        } catch (RuntimeException refusal) {
            if (pump.connection.canRelease()) {
                giveBack();
            }
            pump.report(refusal, ErrorSource.USER_CALLBACK, null);
            backOff();
        }
    }

    /** Runs the handler and settles, and tells whether to go on at once: false if the worker has parked. */
    private boolean handle(ServiceBusReceivedMessage message) {
        if (pausedForMemory) {
            pausedForMemory = false;
            pump.keepLockForHandler(keeper, Pump.lockCovering(receiver, message));
        }
        Throwable thrown = callHandler(message);
        // Cleared, or it would cut short the settlement and the handlers that follow.
        boolean interrupted = Thread.interrupted() || thrown instanceof InterruptedException;
        Throwable failure = settling.concludeTransaction(message, thrown);
        if (failure != null) {
            pump.handlerFailed(failure, message);
            interrupted |= Thread.interrupted();
        }
        boolean unsettled = ACCESS.outcomeOf(message) == null;
        if (unsettled && pump.threads.wereInterrupted()) {
            // Cut short by a close, it may have returned with its work undone.
            giveBack();
            return true;
        }
        if (unsettled && Failures.isMemoryBudget(failure)) {
            // The message is not at fault, so it must not use up its deliveries while other consumers free memory.
            pausedForMemory = true;
            keeper.watch(Pump.lockCovering(receiver, message), LockKeeper.NO_LIMIT);
            backOff();
            return false;
        }
        inHand = null;
        finished();
        settling.settle(message, failure);
        succeeded();
        if (interrupted) {
            // Whoever owns the thread wants it back.
            resumeLater();
        }
        return !interrupted;
    }

    private @Nullable Throwable callHandler(ServiceBusReceivedMessage message) {
        try {
            pump.settings.onMessage().handle(ACCESS.newMessageContext(message, receiver, run.workers));
            return null;
        } catch (Throwable e) {
            return e;
        }
    }

    /** Returns to the broker, uncounted, whatever was received and not handled. */
    private void giveBack() {
        ServiceBusReceivedMessage message = inHand;
        CompletableFuture<List<Delivery>> pending = request;
        inHand = null;
        request = null;
        if (message != null) {
            finished();
            link.release(List.of(ACCESS.deliveryOf(message)));
        }
        if (pending != null && hasMessages(pending)) {
            link.release(pending.join());
        }
    }
}
