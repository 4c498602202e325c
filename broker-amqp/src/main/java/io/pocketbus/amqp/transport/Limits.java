package io.pocketbus.amqp.transport;

import java.time.Duration;

/**
 * What the endpoint grants its peers.
 *
 * @param maxSockets how many may be open at once
 * @param patience how long a peer has to finish its handshake, or one HTTP exchange
 * @param idleTimeout how long an AMQP connection may send nothing, or read nothing
 */
public record Limits(int maxSockets, Duration patience, Duration idleTimeout) {
    /** The limits of every endpoint outside tests. */
    public static final Limits DEFAULT = new Limits(2048, Duration.ofSeconds(20), Duration.ofMinutes(4));
}
