package io.pocketbus.amqp.transport;

import io.pocketbus.shaded.netty.buffer.ByteBuf;

/**
 * Counts the buffer in which a frame or a TLS record waits for its end, against the memory that all peers share. The
 * whole buffer counts, since a few bytes keep all of it.
 */
final class UnfinishedInput {
    private final PeerSocket peer;
    private int counted;

    UnfinishedInput(PeerSocket peer) {
        this.peer = peer;
    }

    void isNow(ByteBuf buffer) {
        peer.hold(buffer.capacity() - counted);
        counted = buffer.capacity();
    }
}
