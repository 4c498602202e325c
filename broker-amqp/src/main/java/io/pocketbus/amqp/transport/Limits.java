package io.pocketbus.amqp.transport;

import java.time.Duration;

/**
 * What the endpoint grants its peers.
 *
 * @param maxSockets how many may be open at once
 * @param patience how long a peer has to finish its handshake, send an HTTP request, or read an HTTP response
 * @param idleTimeout how long an AMQP connection may send nothing, or read nothing
 * @param maxHeldBytes how much memory all peers together may hold in links, unfinished input and unread output
 */
public record Limits(int maxSockets, Duration patience, Duration idleTimeout, long maxHeldBytes) {
    /** The limits of every endpoint outside tests. */
    public static final Limits DEFAULT = new Limits(2048, Duration.ofSeconds(20), Duration.ofMinutes(4));

    /** Grants a sixth of the heap: a message is copied twice while it is decoded, and the namespace needs the rest. */
    public Limits(int maxSockets, Duration patience, Duration idleTimeout) {
        this(maxSockets, patience, idleTimeout, Runtime.getRuntime().maxMemory() / 6);
    }
}
