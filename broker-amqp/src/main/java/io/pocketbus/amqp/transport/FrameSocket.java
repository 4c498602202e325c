package io.pocketbus.amqp.transport;

import io.pocketbus.shaded.netty.buffer.ByteBuf;
import io.pocketbus.shaded.netty.buffer.ByteBufUtil;
import io.pocketbus.shaded.netty.buffer.Unpooled;
import io.pocketbus.shaded.netty.channel.ChannelDuplexHandler;
import io.pocketbus.shaded.netty.channel.ChannelHandler;
import io.pocketbus.shaded.netty.channel.ChannelHandlerContext;
import io.pocketbus.shaded.netty.channel.ChannelPromise;
import io.pocketbus.shaded.netty.handler.codec.ByteToMessageDecoder;
import java.nio.ByteBuffer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * An AMQP socket, be it bare, under TLS or inside a WebSocket. It cuts the input into frames, and writes the output of
 * a batch in one go. A peer that does not read is first given no more messages and then not read from, so its memory is
 * bounded.
 */
public final class FrameSocket {
    /** The largest frame that a peer may send. */
    public static final int MAX_FRAME_BYTES = 64 * 1024;

    /** The size of a protocol header, and of the start of a frame. */
    public static final int HEADER_BYTES = 8;

    /** The protocol header of AMQP 1.0. */
    public static final long AMQP_HEADER = 0x414D5150_00010000L;

    /** The protocol header of its SASL layer. */
    public static final long SASL_HEADER = 0x414D5150_03010000L;

    /** The payload of a frame that has none. */
    public static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    /** The bytes "AMQP", which start a protocol header. */
    static final int MAGIC = 0x414D5150;

    private static final int HEADER_WORDS = HEADER_BYTES / Integer.BYTES;
    private static final int CONGESTED_BYTES = 256 * 1024;
    private static final int STOP_READING_BYTES = 1024 * 1024;

    private final PeerSocket peer;
    private final Function<FrameSocket, FrameHandler> protocol;
    private final FrameOutput output;
    private final UnfinishedInput unfinished;
    private ByteBuf input = Unpooled.EMPTY_BUFFER;
    private @Nullable FrameHandler handler;
    private boolean skipsSasl;
    private boolean flushPlanned;
    private boolean mustResume;

    FrameSocket(PeerSocket peer, Function<FrameSocket, FrameHandler> protocol) {
        this.peer = peer;
        this.protocol = protocol;
        unfinished = new UnfinishedInput(peer);
        output = new FrameOutput(peer, this::onWritten);
        peer.onEnd(this::sayLastWord, this::cleanUp);
    }

    /** Returns the thread that serves this socket. */
    public EventLoop loop() {
        return peer.peers().loop();
    }

    /** Tells whether the peer began with AMQP's own header, and not SASL's. */
    public boolean skipsSasl() {
        return skipsSasl;
    }

    /** Queues a protocol header. */
    public void writeHeader(long header) {
        write(header, NOTHING, NOTHING);
    }

    /** Queues a frame of that type, which uses up both buffers. */
    public void writeFrame(int type, int channel, ByteBuffer performative, ByteBuffer payload) {
        long size = (long) HEADER_BYTES + performative.remaining() + payload.remaining();
        write((size << 32) | (HEADER_WORDS << 24) | (type << 16) | channel, performative, payload);
    }

    /** Queues an empty frame, which only shows that the endpoint is alive. */
    public void writeHeartbeat() {
        writeFrame(0, 0, NOTHING, NOTHING);
    }

    /** What is queued leaves at the end of the I/O thread's batch. */
    private void write(long header, ByteBuffer performative, ByteBuffer payload) {
        if (peer.isClosed()) {
            return;
        }
        output.add(header, performative, payload);
        if (!flushPlanned) {
            flushPlanned = true;
            loop().afterBatch(this::flush);
        }
    }

    /** Tells whether to hold back messages. If so, {@link FrameHandler#onWritable} will follow. */
    public boolean isCongested() {
        boolean congested = isBackedUp();
        mustResume |= congested;
        return congested;
    }

    /** Returns how many bytes have ever been queued. */
    public long bytesQueued() {
        return output.queued();
    }

    /** Returns how many of those may have reached the peer. The rest certainly have not. */
    public long bytesFlushed() {
        return output.possiblySeen();
    }

    /**
     * Counts memory that is held for the peer, or with a negative number, no longer. When all connections together hold
     * more than {@link #maxHeldBytes}, the one that holds the most is cut off, though never inside this call.
     */
    public void hold(long bytes) {
        peer.hold(bytes);
    }

    /** Returns how much memory all connections together may hold. */
    public long maxHeldBytes() {
        return peer.peers().limits().maxHeldBytes();
    }

    /** Logs why the peer could not connect, in words that follow a colon. */
    public void handshakeFailed(String cause) {
        peer.handshakeFailed(cause);
    }

    /** Runs work for this socket, so that a failure in it costs this connection and no other. */
    public void guard(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            if (!peer.isClosed()) {
                LoggerFactory.getLogger(FrameSocket.class).warn("Closing an AMQP connection after a failure", e);
                abort("amqp:internal-error", e.toString());
            }
        }
    }

    /** Tells the peer why, if it still listens, and closes. */
    public void abort(String condition, String description) {
        peer.abort(condition, description);
    }

    /** Writes what the socket takes at once, and closes it. */
    public void close() {
        peer.close();
    }

    /** Returns the handler that feeds this socket with the bytes of the stream, and writes its last ones. */
    ChannelHandler inPipeline() {
        return new ChannelDuplexHandler() {
            @Override
            public void close(ChannelHandlerContext context, ChannelPromise promise) {
                output.flush();
                var unused = context.close(promise);
            }

            @Override
            public void channelRead(ChannelHandlerContext context, Object message) {
                ByteBuf bytes = (ByteBuf) message;
                if (peer.isClosed()) {
                    bytes.release();
                    return;
                }
                input = ByteToMessageDecoder.MERGE_CUMULATOR.cumulate(context.alloc(), input, bytes);
                guard(FrameSocket.this::deliverFrames);
            }
        };
    }

    private void deliverFrames() {
        while (input.readableBytes() >= Integer.BYTES && output.pending() < STOP_READING_BYTES) {
            int first = input.getInt(input.readerIndex());
            int size = first == MAGIC || handler == null ? HEADER_BYTES : first;
            if (size < HEADER_BYTES || size > MAX_FRAME_BYTES) {
                abort(
                        "amqp:connection:framing-error",
                        "A frame must have from 8 to " + MAX_FRAME_BYTES + " bytes, but one claimed "
                                + Integer.toUnsignedString(size) + ".");
                return;
            }
            if (input.readableBytes() < size) {
                break;
            }
            if (handler == null) {
                handler = greet();
            }
            byte[] frame = new byte[size];
            input.readBytes(frame);
            handler.onFrame(frame);
        }
        if (input.isReadable()) {
            input.discardSomeReadBytes();
        } else {
            dropInput();
        }
        unfinished.isNow(input);
        boolean keepsUp = output.pending() < STOP_READING_BYTES;
        mustResume |= !keepsUp;
        peer.channel().config().setAutoRead(keepsUp);
    }

    private FrameHandler greet() {
        long header = input.getLong(input.readerIndex());
        skipsSasl = header == AMQP_HEADER;
        if (!skipsSasl && header != SASL_HEADER) {
            handshakeFailed("its protocol header was " + ByteBufUtil.hexDump(input, input.readerIndex(), HEADER_BYTES)
                    + ", but Service Bus speaks only AMQP 1.0.");
        }
        peer.beginService();
        return protocol.apply(this);
    }

    private boolean isBackedUp() {
        long pending = output.pending();
        return pending >= CONGESTED_BYTES || (pending > 0 && peer.peers().isMemoryTight());
    }

    private void flush() {
        flushPlanned = false;
        if (!peer.isClosed()) {
            guard(output::flush);
        }
    }

    private void onWritten() {
        if (handler != null) {
            handler.onWritten();
        }
        // Resuming waits for the next batch even if all was written, so that other connections get their share.
        if (mustResume && !isBackedUp()) {
            mustResume = false;
            loop().execute(() -> guard(this::resume));
        }
    }

    private void resume() {
        deliverFrames();
        if (handler != null && !peer.isClosed()) {
            handler.onWritable();
        }
    }

    private void sayLastWord(String condition, String description) {
        try {
            if (handler != null) {
                handler.onAbort(condition, description);
            }
        } catch (RuntimeException ignored) {
            // The last word is a courtesy; a broken connection may be past it.
        }
    }

    private void cleanUp() {
        dropInput();
        try {
            if (handler != null) {
                handler.onClosed();
            }
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(FrameSocket.class).warn("Could not free all that an AMQP connection held", e);
        }
    }

    private void dropInput() {
        input.release();
        input = Unpooled.EMPTY_BUFFER;
    }
}
