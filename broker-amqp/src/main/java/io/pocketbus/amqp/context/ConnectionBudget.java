package io.pocketbus.amqp.context;

import io.pocketbus.amqp.auth.Grants;
import io.pocketbus.amqp.transport.FrameSocket;

/**
 * Counts the memory that is held for one client, and cuts the client off once that is more than any needs. It also
 * counts towards the one bound over all connections.
 */
public final class ConnectionBudget {
    /** What a link, an AMQP session, a waiting request or a transaction is charged, beyond the frame that made it. */
    public static final int OVERHEAD_BYTES = 4 * 1024;

    private static final long MB = 1024 * 1024;

    private final FrameSocket socket;
    private final Grants grants;
    private final int largestTransfer;
    private long heldBytes;

    ConnectionBudget(FrameSocket socket, Grants grants, int largestTransfer) {
        this.socket = socket;
        this.grants = grants;
        this.largestTransfer = largestTransfer;
    }

    /** Counts memory as held. This may close the socket. */
    public void hold(long bytes) {
        long limit = grants.any() ? 32 * MB + 2L * largestTransfer : MB;
        if (bytes > 0 && heldBytes > limit) {
            socket.abort(
                    "amqp:resource-limit-exceeded",
                    "The connection holds more than " + limit / MB + " MB in links, unsettled messages and"
                            + " unread replies. Settle what it receives, and close the links that it no longer needs.");
        }
        heldBytes += bytes;
        socket.hold(bytes);
    }

    /**
     * Counts memory towards the bound over all connections alone, or with a negative number, no longer. It is for what
     * the endpoint chose to hold, and the client did not ask it to.
     */
    public void holdShared(long bytes) {
        socket.hold(bytes);
    }

    /** Returns the size of the largest transfer that this JVM's heap leaves room to put together and decode. */
    public long largestAffordableTransfer() {
        return socket.maxHeldBytes() / 4 * 3;
    }

    /** Undoes {@link #hold}. */
    public void release(long bytes) {
        hold(-bytes);
    }
}
