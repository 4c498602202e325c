package io.pocketbus.internal;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The application's end of a {@link Handover}. Whoever ends it first decides: the delivery, or the application through
 * {@code cancel}, {@code orTimeout} and their kin. The application's way gives everything back <em>before</em> the
 * future is seen to be done, which a callback could not promise.
 */
final class HandoverFuture<S, T> extends CompletableFuture<T> {
    private final AtomicBoolean decided = new AtomicBoolean();
    private final Handover<S, T> handover;
    private final CompletableFuture<S> source;

    HandoverFuture(Handover<S, T> handover, CompletableFuture<S> source) {
        this.handover = handover;
        this.source = source;
    }

    /** Passes on the outcome of the source, which is done. */
    void deliver() {
        if (!decided.compareAndSet(false, true)) {
            return;
        }
        try {
            // completeAsync and obtrudeValue end a future without passing through the methods below.
            if (isDone() || !super.complete(handover.finish(source))) {
                handover.withdraw(source);
            }
        } catch (RuntimeException | Error e) {
            super.completeExceptionally(e);
        }
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        withdrawOrAwaitDecision();
        return super.cancel(mayInterruptIfRunning);
    }

    @Override
    public boolean complete(T value) {
        withdrawOrAwaitDecision();
        return super.complete(value);
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
        requireNonNull(failure, "failure");
        withdrawOrAwaitDecision();
        return super.completeExceptionally(failure);
    }

    /** Whoever decides must end the future even if it fails, because everyone else waits for that. */
    private void withdrawOrAwaitDecision() {
        if (decided.compareAndSet(false, true)) {
            try {
                if (!handover.withdraw(source)) {
                    super.complete(handover.finish(source));
                }
            } catch (RuntimeException | Error e) {
                super.completeExceptionally(e);
            }
        } else if (!isDone()) {
            handle((value, failure) -> true).join();
        }
    }
}
