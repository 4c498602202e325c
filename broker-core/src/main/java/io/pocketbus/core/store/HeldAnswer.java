package io.pocketbus.core.store;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The engine's answer to a call, which its caller sees only when the disk has caught up with it. */
final class HeldAnswer<T extends @Nullable Object> extends CompletableFuture<T> {
    private final CompletableFuture<T> answer;

    /** The number of the operation that must be on disk first. */
    long operation;

    HeldAnswer(CompletableFuture<T> answer) {
        this.answer = answer;
    }

    /** Passes on the answer, which is done. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback runs at once, and cannot fail.
    void release() {
        answer.whenComplete((value, failure) -> {
            if (failure == null) {
                complete(value);
            } else {
                completeExceptionally(failure);
            }
        });
    }

    /**
     * A caller whose cancel fails must find the result here, or messages would be lost. So once the engine has answered,
     * this waits for the disk, which takes one sync.
     */
    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        if (answer.cancel(mayInterruptIfRunning)) {
            return super.cancel(mayInterruptIfRunning);
        }
        handle((value, failure) -> true).join();
        return false;
    }
}
