package io.pocketbus.amqp.transport;

import io.pocketbus.shaded.netty.channel.Channel;
import io.pocketbus.shaded.netty.channel.ChannelHandlerContext;
import io.pocketbus.shaded.netty.channel.ChannelInboundHandlerAdapter;
import io.pocketbus.shaded.netty.handler.codec.DecoderException;
import java.io.IOException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One socket, whatever it speaks: its deadline, the memory that it holds, and its end. It is last in the pipeline. */
final class PeerSocket extends ChannelInboundHandlerAdapter {
    private final PeerSockets peers;
    private final Channel channel;
    private BiConsumer<String, String> onAbort = (condition, description) -> {};
    private Runnable onClose = () -> {};
    private EventLoop.@Nullable Timer deadline;
    private long heldBytes;
    private boolean secure;
    private boolean failureLogged;
    private boolean closed;

    PeerSocket(PeerSockets peers, Channel channel) {
        this.peers = peers;
        this.channel = channel;
    }

    PeerSockets peers() {
        return peers;
    }

    Channel channel() {
        return channel;
    }

    boolean isSecure() {
        return secure;
    }

    void markSecure() {
        secure = true;
    }

    boolean isClosed() {
        return closed;
    }

    /** Lets the protocol that now has the socket say a last word before an abort, and clean up after the end. */
    void onEnd(BiConsumer<String, String> lastWord, Runnable cleanUp) {
        onAbort = lastWord;
        onClose = cleanUp;
    }

    /** Waits for the peer to ask for something: for a while, and only as long as nobody else needs its place. */
    void awaitRequest() {
        if (!closed) {
            peers.setQuiet(this, true);
            closeUnlessProgress();
        }
    }

    /** Keeps the socket open for as long as serving it takes. */
    void beginService() {
        peers.setQuiet(this, false);
        cancelDeadline();
    }

    void closeUnlessProgress() {
        closeAfter(peers.limits().patience().toMillis());
    }

    void closeAfter(long millis) {
        cancelDeadline();
        if (!closed) {
            deadline = peers.loop().schedule(millis, this::close);
        }
    }

    void cancelDeadline() {
        if (deadline != null) {
            deadline.cancel();
            deadline = null;
        }
    }

    long heldBytes() {
        return heldBytes;
    }

    /** Counts memory that is held for the peer, or with a negative number, no longer. Closing frees it all. */
    void hold(long bytes) {
        if (!closed) {
            heldBytes += bytes;
            peers.hold(bytes);
        }
    }

    /** Logs why the handshake failed. What follows from the first cause is not logged. */
    void handshakeFailed(String cause) {
        if (!failureLogged) {
            failureLogged = true;
            peers.handshakeLog().failed(channel.remoteAddress(), cause);
        }
    }

    void refuse(String cause) {
        handshakeFailed(cause);
        close();
    }

    /** Tells the peer why, if its protocol has a way to, and closes. */
    void abort(String condition, String description) {
        try {
            if (!closed) {
                onAbort.accept(condition, description);
            }
        } finally {
            close();
        }
    }

    /** Writes what the socket takes at once, and closes it. */
    void close() {
        if (closed) {
            return;
        }
        hold(-heldBytes);
        closed = true;
        cancelDeadline();
        peers.forget(this);
        var unused = channel.close();
        // TLS would wait for its goodbye to be read, and meanwhile send messages that are about to be taken back.
        ChannelHandlerContext nearestToSocket = channel.pipeline().firstContext();
        if (nearestToSocket != null) {
            unused = nearestToSocket.close();
        }
        onClose.run();
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        peers.enforceMemoryBound();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        close();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        // A lost socket, and bytes that are not TLS or WebSocket, are the peer's affair.
        if (!closed && !(failure instanceof IOException) && !(failure instanceof DecoderException)) {
            LoggerFactory.getLogger(PeerSocket.class).warn("Closing a connection after a failure", failure);
        }
        close();
    }
}
