package io.pocketbus.amqp.transport;

import io.pocketbus.shaded.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a socket's frames into chunks, so that many cost one write, and follows each chunk until it has left. It
 * counts bytes of AMQP, which TLS and WebSocket do not change.
 */
final class FrameOutput {
    private static final int FIRST_BYTES = 4 * 1024;
    private static final int CHUNK_BYTES = 64 * 1024;

    private final PeerSocket peer;
    private final Runnable onProgress;
    /** The sizes of the chunks that the channel has and the operating system has not wholly taken, oldest first. */
    private final Deque<Integer> inFlight = new ArrayDeque<>();

    private @Nullable ByteBuf chunk;
    private long queued;
    private long offered;
    private long written;

    FrameOutput(PeerSocket peer, Runnable onProgress) {
        this.peer = peer;
        this.onProgress = onProgress;
    }

    long queued() {
        return queued;
    }

    long pending() {
        return queued - written;
    }

    /** Returns how many bytes the peer may have seen. Of a chunk that is on its way, it may have seen any part. */
    long possiblySeen() {
        return inFlight.isEmpty() ? written : Math.min(offered, written + inFlight.getFirst());
    }

    /** Adds a frame, or with nothing after its first eight bytes, a protocol header. */
    void add(long header, ByteBuffer performative, ByteBuffer payload) {
        int length = Long.BYTES + performative.remaining() + payload.remaining();
        if (chunk != null && chunk.writerIndex() + length > CHUNK_BYTES) {
            handOver();
        }
        if (chunk == null) {
            chunk = peer.channel().alloc().ioBuffer(Math.max(length, pending() == 0 ? FIRST_BYTES : CHUNK_BYTES));
        }
        chunk.ensureWritable(length).writeLong(header).writeBytes(performative).writeBytes(payload);
        queued += length;
        peer.hold(length);
    }

    void flush() {
        handOver();
        if (peer.channel().isActive()) {
            offered = queued;
            peer.channel().flush();
        }
    }

    private void handOver() {
        if (chunk == null) {
            return;
        }
        ByteBuf full = chunk;
        chunk = null;
        inFlight.add(full.readableBytes());
        // A write fails only with its socket, whose end is noticed elsewhere.
        var unused = peer.channel().write(full).addListener(write -> {
            if (write.isSuccess()) {
                int size = inFlight.removeFirst();
                written += size;
                peer.hold(-size);
                onProgress.run();
            }
        });
    }
}
