package io.pocketbus;

import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.Scheduler;
import org.jspecify.annotations.Nullable;

/** What senders and receivers share: an entity, a name, and a life that ends with their client's. */
abstract class EntityHandle extends OpenHandles.Handle implements AutoCloseable {
    final ServiceBusClient client;
    final EntityPath path;
    private final @Nullable String identifier;
    private volatile boolean closed;

    EntityHandle(ServiceBusClient client, EntityPath path, @Nullable String identifier) {
        this.client = client;
        this.path = path;
        this.identifier = identifier;
    }

    /** Returns the namespace's host name. */
    public String fullyQualifiedNamespace() {
        return client.fullyQualifiedNamespace();
    }

    /** Returns the name that was chosen for this handle, or else one made up for it. */
    public String clientIdentifier() {
        return identifier != null ? identifier : path + "-" + Integer.toHexString(System.identityHashCode(this));
    }

    /** Tells whether this handle, or its client, has been closed. */
    public boolean isClosed() {
        return closed;
    }

    @Override
    public String toString() {
        return getClass().getSimpleName() + "[" + path + "]";
    }

    @Override
    public abstract void close();

    @Override
    void closeNow() {
        close();
    }

    /** Marks the handle closed, and tells whether it was open until now. */
    final boolean markClosed() {
        OpenHandles handles = client.handles();
        synchronized (handles) {
            if (closed) {
                return false;
            }
            closed = true;
            handles.remove(this);
            return true;
        }
    }

    final void checkOpen() {
        if (closed) {
            throw new ClosedException(this
                    + " is closed, by its own close() or its client's. Keep it open while in use, or open another.");
        }
    }

    final Scheduler scheduler() {
        return client.connection().scheduler();
    }
}
