package io.pocketbus;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What a client has to close when it is closed. */
final class OpenHandles {
    /** The last of the held handles, which link to each other: a set would cost more than accepting a session does. */
    private @Nullable Handle lastHeld;

    /** Handles that hold nothing in the broker, so that one which the application forgets to close is no leak. */
    private final Set<Handle> watched = Collections.newSetFromMap(new WeakHashMap<>());

    private volatile boolean closed;

    /** Keeps the handle until it is removed. If the client has closed, closes the handle and throws. */
    <T extends Handle> T hold(T handle) {
        return add(handle, true);
    }

    /** As {@link #hold}, but only for as long as the application can reach the handle. */
    <T extends Handle> T watch(T handle) {
        return add(handle, false);
    }

    synchronized void remove(Handle handle) {
        if (!handle.held) {
            watched.remove(handle);
            return;
        }
        if (handle.later == null) {
            lastHeld = handle.earlier;
        } else {
            handle.later.earlier = handle.earlier;
        }
        if (handle.earlier != null) {
            handle.earlier.later = handle.later;
        }
        handle.held = false;
        handle.earlier = null;
        handle.later = null;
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

    /** Tells the processors that nobody waits for their handlers any longer. */
    void outOfTime() {
        snapshot().forEach(Handle::outOfTime);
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
        List<Handle> all = new ArrayList<>();
        for (Handle handle = lastHeld; handle != null; handle = handle.earlier) {
            all.add(handle);
        }
        Collections.reverse(all);
        all.addAll(watched);
        return all;
    }

    private <T extends Handle> T add(T handle, boolean strongly) {
        synchronized (this) {
            if (!closed) {
                if (strongly) {
                    link(handle);
                } else {
                    watched.add(handle);
                }
                return handle;
            }
        }
        handle.closeNow();
        throw closedFailure();
    }

    private void link(Handle handle) {
        handle.held = true;
        handle.earlier = lastHeld;
        if (lastHeld != null) {
            lastHeld.later = handle;
        }
        lastHeld = handle;
    }

    private static IllegalStateException closedFailure() {
        return new ClosedException("The client is closed. Create a new one.");
    }

    /** Something that closes with its client. */
    abstract static class Handle {
        private boolean held;
        private @Nullable Handle earlier;
        private @Nullable Handle later;

        /** Takes on no more work, and returns what completes when the present work is done. */
        CompletableFuture<?> beginClosing() {
            return CompletableFuture.completedFuture(null);
        }

        /** Cuts the present work short, because the time for closing has run out. */
        void outOfTime() {}

        /** Closes without waiting. */
        abstract void closeNow();
    }
}
