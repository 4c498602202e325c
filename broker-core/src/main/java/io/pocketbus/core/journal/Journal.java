package io.pocketbus.core.journal;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where a namespace's lasting changes go. The defaults do nothing, which is all that a namespace in memory needs. */
public interface Journal {
    /** The journal of a namespace without storage. */
    Journal NONE = new Journal() {};

    /** Tells whether effects are kept, so that a namespace in memory does not even create them. */
    default boolean isOn() {
        return false;
    }

    /** Adds an effect to the current operation. The namespace's lock must be held. */
    default void record(Effect effect) {}

    /** As {@link #record}, for an effect that nobody waits for. It is written with the next one that is waited for. */
    default void recordLazily(Effect effect) {}

    /** Tells whether the current operation has recorded an effect that is waited for. The lock must be held. */
    default boolean isAwaited() {
        return false;
    }

    /** Returns the number of the current operation, as {@link #isDurable} takes it. The lock must be held. */
    default long currentOperation() {
        return 0;
    }

    /** Tells whether the operations up to this one are on disk. */
    default boolean isDurable(long operation) {
        return true;
    }

    /** Ends the current operation, whose effects then survive together or not at all. The lock must still be held. */
    default void commit() {}

    /** Forgets what has not been committed. The lock must be held, and the namespace closed, as memory still has it. */
    default void discard() {}

    /**
     * Holds an answer back until all that was recorded before it is on disk. Cancelling the result cancels the answer;
     * if that comes too late, {@code cancel} waits for the disk and returns false.
     */
    default <T extends @Nullable Object> CompletableFuture<T> whenDurable(CompletableFuture<T> answer) {
        return answer;
    }

    /** Waits until all that has been recorded is on disk. The namespace's lock must not be held. */
    default void awaitDurable() {}

    /** Tells whether a write has failed. */
    default boolean hasFailed() {
        return false;
    }

    /** Throws if a write has failed, since memory may now hold what the disk does not. */
    default void requireWorking() {}

    /** Writes what is left and frees the files. The namespace must be closed, and its lock not held. */
    default void close() {}

    /** The namespace, as its journal sees it. Both calls come without the namespace's lock. */
    interface Owner {
        /** Takes the lock, and while holding it passes on the effects that would rebuild the namespace, if it is open. */
        void describe(Consumer<List<Effect>> receiver);

        /** Fails the calls that wait for a message or a session. */
        void storageFailed(RuntimeException failure);
    }
}
