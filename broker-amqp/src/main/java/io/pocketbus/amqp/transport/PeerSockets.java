package io.pocketbus.amqp.transport;

import io.pocketbus.shaded.netty.channel.Channel;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** All open sockets, and the bounds that they share: their number, and the memory that they hold. */
final class PeerSockets {
    private final EventLoop loop;
    private final Limits limits;
    private final HandshakeLog handshakeLog;
    private final Set<PeerSocket> open = new HashSet<>();
    /** Those that have asked for nothing, longest quiet first. */
    private final Set<PeerSocket> quiet = new LinkedHashSet<>();

    private long heldBytes;
    private boolean checkPlanned;
    private boolean closed;

    PeerSockets(EventLoop loop, Limits limits) {
        this.loop = loop;
        this.limits = limits;
        handshakeLog = new HandshakeLog(loop::millis);
    }

    EventLoop loop() {
        return loop;
    }

    Limits limits() {
        return limits;
    }

    HandshakeLog handshakeLog() {
        return handshakeLog;
    }

    /** Takes in a new socket, or closes it if there is no room. */
    Optional<PeerSocket> admit(Channel channel) {
        // Sockets that say nothing must not keep out one that will.
        if (open.size() >= limits.maxSockets() && !quiet.isEmpty()) {
            quiet.iterator().next().close();
        }
        PeerSocket peer = new PeerSocket(this, channel);
        if (closed) {
            peer.close();
        } else if (open.size() >= limits.maxSockets()) {
            peer.refuse("the endpoint already has " + limits.maxSockets() + " connections. Share or close clients.");
        } else {
            open.add(peer);
            peer.awaitRequest();
            return Optional.of(peer);
        }
        return Optional.empty();
    }

    void setQuiet(PeerSocket peer, boolean isQuiet) {
        quiet.remove(peer);
        if (isQuiet) {
            quiet.add(peer);
        }
    }

    void forget(PeerSocket peer) {
        open.remove(peer);
        quiet.remove(peer);
    }

    /** Counts memory. The caller may be in the middle of a frame, so nobody is cut off before the batch has ended. */
    void hold(long bytes) {
        heldBytes += bytes;
        if (heldBytes > limits.maxHeldBytes() && !checkPlanned) {
            checkPlanned = true;
            loop.afterBatch(this::enforceMemoryBound);
        }
    }

    /** Tells whether so much is held that peers should be sent nothing while they have anything left to read. */
    boolean isMemoryTight() {
        return heldBytes > limits.maxHeldBytes() / 2;
    }

    /** Cuts off whoever holds the most until the rest fit, which spares the clients that behave. */
    void enforceMemoryBound() {
        checkPlanned = false;
        while (heldBytes > limits.maxHeldBytes()) {
            Collections.max(open, Comparator.comparingLong(PeerSocket::heldBytes))
                    .abort(
                            "amqp:resource-limit-exceeded",
                            "All connections together hold more than " + limits.maxHeldBytes() / (1024 * 1024)
                                    + " MB in links, unfinished messages and unread output, and this one holds the"
                                    + " most. Read what it receives, or give the broker's JVM more heap with -Xmx.");
        }
    }

    void closeAll() {
        closed = true;
        for (PeerSocket peer : List.copyOf(open)) {
            peer.abort("amqp:connection:forced", "The Pocketbus endpoint is closing.");
        }
    }
}
