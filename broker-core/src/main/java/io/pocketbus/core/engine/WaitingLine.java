package io.pocketbus.core.engine;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/**
 * Calls that wait at a store, served first come, first served.
 *
 * @param <R> what they wait for
 */
abstract class WaitingLine<R> {
    final MessageStore store;
    private final Chain<Waiter> waiters = new Chain<>();
    private boolean toBeServed;

    WaitingLine(MessageStore store) {
        this.store = store;
    }

    abstract boolean hasOffer();

    abstract R take(EngineReceiver receiver, int maxCount);

    /** Undoes {@link #take} for a caller who gave up in the same moment. */
    abstract void takeBack(EngineReceiver receiver, R taken);

    /** Answers at once if it can. Nobody is overtaken: whoever waited was served when the last operation ended. */
    final CompletableFuture<R> request(EngineReceiver receiver, int maxCount) {
        if (hasOffer()) {
            return CompletableFuture.completedFuture(take(receiver, maxCount));
        }
        Waiter waiter = new Waiter(receiver, maxCount);
        waiters.add(waiter);
        receiver.waiting.add(waiter.call);
        count(1);
        if (store.expiry != null) {
            store.expiry.arm();
        }
        return waiter.result;
    }

    final void offered() {
        if (!waiters.isEmpty() && !toBeServed) {
            toBeServed = true;
            store.broker.lines.add(this);
        }
    }

    /** Nothing on offer has expired, since the {@link Expiry} of a store where somebody waits rings first. */
    final void serve() {
        toBeServed = false;
        for (Waiter waiter = waiters.first(); waiter != null && hasOffer(); waiter = waiters.first()) {
            leave(waiter);
            if (!waiter.result.isDone()) {
                R taken = take(waiter.receiver, waiter.maxCount);
                if (!waiter.result.complete(taken)) {
                    takeBack(waiter.receiver, taken);
                }
            }
        }
    }

    final void fail(Predicate<EngineReceiver> whose, RuntimeException failure) {
        for (Waiter waiter : waiters.toList()) {
            if (whose.test(waiter.receiver)) {
                waiter.call.fail(failure);
            }
        }
    }

    private void leave(Waiter waiter) {
        waiters.remove(waiter);
        waiter.receiver.waiting.remove(waiter.call);
        count(-1);
        store.mailbox.entity.accessed();
    }

    private void count(int change) {
        store.waiting += change;
        store.broker.watchers += change;
    }

    /** A waiter as its receiver lists it, so that closing one receiver need not search the whole line. */
    abstract static class Call extends Chain.Link<Call> {
        abstract void fail(RuntimeException failure);
    }

    private final class Waiter extends Chain.Link<Waiter> {
        final EngineReceiver receiver;
        final int maxCount;
        final CompletableFuture<R> result = new CompletableFuture<>() {
            @Override
            public boolean cancel(boolean mayInterruptIfRunning) {
                // Without a stack trace, which would be most of the cost of an empty poll.
                completeExceptionally(new Cancelled());
                if (isCancelled()) {
                    withdraw();
                }
                return isCancelled();
            }
        };

        final Call call = new Call() {
            @Override
            void fail(RuntimeException failure) {
                leave(Waiter.this);
                result.completeExceptionally(failure);
            }
        };

        Waiter(EngineReceiver receiver, int maxCount) {
            this.receiver = receiver;
            this.maxCount = maxCount;
        }

        private void withdraw() {
            if (store.broker.enterIfOpen(Broker.NO_ENTITY)) {
                try {
                    if (waiters.contains(this)) {
                        leave(this);
                    }
                } finally {
                    store.broker.exit(Broker.NO_ENTITY);
                }
            }
        }
    }

    private static final class Cancelled extends CancellationException {
        private static final long serialVersionUID = 1L;

        @Override
        public synchronized Throwable fillInStackTrace() {
            return this;
        }
    }
}
