package io.pocketbus.core.delivery;

import io.pocketbus.core.collect.Chain;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;

/**
 * A receive or a session accept that found nothing, and waits in a {@link WaitingLine}.
 *
 * @param <R> what it waits for
 */
abstract class WaitingCall<R> extends Chain.Link<WaitingCall<?>> {
    private final WaitingLine line;
    private final Receiver receiver;
    private final Listing listing = new Listing(this);
    private final CompletableFuture<R> result = new CompletableFuture<>() {
        @Override
        public boolean cancel(boolean mayInterruptIfRunning) {
            completeExceptionally(new Cancelled());
            if (isCancelled()) {
                receiver.owner().runIfOpen(WaitingCall.this::leave);
            }
            return isCancelled();
        }
    };

    WaitingCall(WaitingLine line, Receiver receiver) {
        this.line = line;
        this.receiver = receiver;
    }

    abstract boolean canBeServed();

    /** Tells whether it takes only some messages, so that a call behind it may be served when it cannot. */
    boolean isSelective() {
        return false;
    }

    abstract R take();

    /** Undoes {@link #take} for a caller who gave up in the same moment. */
    abstract void takeBack(R taken);

    final Receiver receiver() {
        return receiver;
    }

    /** Joins the line, and returns the future that the caller waits on or cancels. */
    final CompletableFuture<R> await() {
        receiver.waitingCalls().add(listing);
        line.add(this);
        return result;
    }

    final void serve() {
        leave();
        if (!result.isDone()) {
            R taken = take();
            if (!result.complete(taken)) {
                takeBack(taken);
            }
        }
    }

    final void fail(RuntimeException failure) {
        leave();
        result.completeExceptionally(failure);
    }

    private void leave() {
        if (receiver.waitingCalls().contains(listing)) {
            receiver.waitingCalls().remove(listing);
            line.remove(this);
        }
    }

    /** A call as its receiver lists it, so that closing one receiver need not search the whole line. */
    static final class Listing extends Chain.Link<Listing> {
        private final WaitingCall<?> call;

        private Listing(WaitingCall<?> call) {
            this.call = call;
        }

        WaitingCall<?> call() {
            return call;
        }
    }

    /** It has no stack trace, which would be most of the cost of a receive that times out. */
    private static final class Cancelled extends CancellationException {
        private static final long serialVersionUID = 1L;

        @Override
        public synchronized Throwable fillInStackTrace() {
            return this;
        }
    }
}
