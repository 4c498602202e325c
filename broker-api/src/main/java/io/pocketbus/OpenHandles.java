package io.pocketbus;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;

/** What a client has to close when it is closed. */
final class OpenHandles {
    private final Set<Handle> held = new LinkedHashSet<>();
    /** Handles that hold nothing in the broker, so that one which the application forgets to close is no leak. */
    private final Set<Handle> watched = Collections.newSetFromMap(new WeakHashMap<>());

    private volatile boolean closed;

    /** Keeps the handle until it is removed. If the client has closed, closes the handle and throws. */
    <T extends Handle> T hold(T handle) {
        return add(held, handle);
    }

    /** As {@link #hold}, but only for as long as the application can reach the handle. */
    <T extends Handle> T watch(T handle) {
        return add(watched, handle);
    }

    synchronized void remove(Handle handle) {
        held.remove(handle);
        watched.remove(handle);
    }

    void checkOpen() {
        if (closed) {
            throw closedFailure();
        }
    }

    /** Tells the processors to finish, and returns what completes when they have. */
    CompletableFuture<?> beginClosing() {
        List<CompletableFuture<?>> ends = new ArrayList<>();
        for (Handle handle : snapshot()) {
            ends.add(handle.beginClosing());
        }
        return CompletableFuture.allOf(ends.toArray(new CompletableFuture<?>[0]));
    }

    /** Closes every handle, and tells whether this call was the one to do so. */
    boolean close() {

        synchronized (this) {
            if (closed) {
                return false;
            }
            closed = true;
        }
        for (Handle handle : snapshot()) {
            handle.closeNow();
        }
        return true;
    }

    private synchronized List<Handle> snapshot() {
        List<Handle> all = new ArrayList<>(held);
        all.addAll(watched);
        return all;
    }

    private <T extends Handle> T add(Set<Handle> handles, T handle) {
        synchronized (this) {
            if (!closed) {
                handles.add(handle);
                return handle;
            }
        }
        handle.closeNow();
        throw closedFailure();
    }

    private static IllegalStateException closedFailure() {
        return new IllegalStateException("The client is closed. Create a new one.");
    }

    /** Something that closes with its client. */
    abstract static class Handle {
        /** Takes on no more work, and returns what completes when the present work is done. */
        CompletableFuture<?> beginClosing() {
            return CompletableFuture.completedFuture(null);
        }

        /** Closes without waiting. */
        abstract void closeNow();
    }
}
