package io.pocketbus.amqp.transport;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * An AMQP socket. It cuts the input into frames and writes a turn's output in one go. A peer that does not read is
 * first given no more messages and then not read from, so its memory is bounded.
 */
public final class FrameSocket {
    /** The largest frame that a peer may send. */
    public static final int MAX_FRAME_BYTES = 64 * 1024;

    /** The bytes "AMQP", which start a protocol header. */
    static final int MAGIC = 0x414D5150;

    private static final int HEADER_BYTES = 8;
    private static final int SMALL_BUFFER = 8 * 1024;
    private static final int CONGESTED_BYTES = 256 * 1024;
    private static final int STOP_READING_BYTES = 1024 * 1024;

    private final EventLoop loop;
    private final SocketChannel channel;
    private final SelectionKey key;
    private final Consumer<FrameSocket> onClosed;
    private final OutputBuffer output = new OutputBuffer();
    private ByteBuffer input = ByteBuffer.allocate(SMALL_BUFFER).putInt(MAGIC);
    private @Nullable FrameHandler handler;
    private boolean flushPlanned;
    private boolean mustResume;
    private boolean closed;

    /** Takes over a socket whose first four bytes have been read. */
    FrameSocket(EventLoop loop, SelectionKey key, Consumer<FrameSocket> onClosed) {
        this.loop = loop;
        this.key = key;
        this.channel = (SocketChannel) key.channel();
        this.onClosed = onClosed;
    }

    void start(Function<FrameSocket, FrameHandler> protocol) {
        key.attach((Runnable) () -> guard(this::ready));
        guard(() -> handler = protocol.apply(this));
    }

    /** Returns the thread that serves this socket. */
    public EventLoop loop() {
        return loop;
    }

    /** Queues bytes for the end of this turn. */
    public void write(ProtonBuffer bytes) {
        if (closed) {
            return;
        }
        output.add(bytes);
        mustResume |= isCongested();
        planFlush();
    }

    /** Tells whether to hold back messages until {@link FrameHandler#onWritable}. */
    public boolean isCongested() {
        return output.pending() >= CONGESTED_BYTES;
    }

    /** Returns how many bytes have ever been queued. */
    public long bytesQueued() {
        return output.flushed() + output.pending();
    }

    /** Returns how many of those the operating system has taken. */
    public long bytesFlushed() {
        return output.flushed();
    }

    /** Runs work for this socket, so that a failure in it costs this connection and no other. */
    public void guard(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            if (!closed) {
                LoggerFactory.getLogger(FrameSocket.class).warn("Closing an AMQP connection after a failure", e);
                abort("amqp:internal-error", e.toString());
            }
        }
    }

    /** Tells the peer why, if it still listens, and closes. */
    public void abort(String condition, String description) {
        try {
            if (handler != null && !closed) {
                handler.onAbort(condition, description);
            }
        } catch (RuntimeException ignored) {
            // The last word is a courtesy; a broken connection may be past it.
        }
        close();
    }

    /** Writes what the socket takes at once, and closes it. */
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            output.flushTo(channel);
        } catch (IOException ignored) {
            // The peer has gone first.
        }
        onClosed.accept(this);
        try {
            if (handler != null) {
                handler.onClosed();
            }
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(FrameSocket.class).warn("Could not free all that an AMQP connection held", e);
        } finally {
            Sockets.close(channel);
        }
    }

    private void ready() {
        FrameHandler protocol = Objects.requireNonNull(handler);
        if (key.isWritable()) {
            flush();
        }
        if (!closed && key.isReadable() && !read()) {
            close();
        }
        deliverFrames(protocol);
        if (!closed && mustResume && !isCongested()) {
            mustResume = false;
            protocol.onWritable();
        }
        planFlush();
    }

    private boolean read() {
        if (!input.hasRemaining() && input.capacity() < 2 * MAX_FRAME_BYTES) {
            input = ByteBuffer.allocate(2 * MAX_FRAME_BYTES).put(input.flip());
        }
        try {
            return channel.read(input) >= 0;
        } catch (IOException lost) {
            return false;
        }
    }

    private void deliverFrames(FrameHandler protocol) {
        int end = input.position();
        int start = 0;
        while (!closed && end - start >= Integer.BYTES && output.pending() < STOP_READING_BYTES) {
            int first = input.getInt(start);
            int size = first == MAGIC ? HEADER_BYTES : first;
            if (size < HEADER_BYTES || size > MAX_FRAME_BYTES) {
                abort(
                        "amqp:connection:framing-error",
                        "A frame must have from 8 to " + MAX_FRAME_BYTES + " bytes, but one claimed "
                                + Integer.toUnsignedString(size) + ".");
                return;
            }
            if (end - start < size) {
                break;
            }
            protocol.onFrame(Arrays.copyOfRange(input.array(), start, start + size));
            start += size;
        }
        if (start > 0) {
            input.limit(end).position(start).compact();
        }
    }

    private void planFlush() {
        if (!flushPlanned) {
            flushPlanned = true;
            loop.atEndOfTurn(() -> guard(this::flush));
        }
    }

    private void flush() {
        flushPlanned = false;
        if (closed) {
            return;
        }
        try {
            output.flushTo(channel);
        } catch (IOException lost) {
            close();
            return;
        }
        // Resuming waits for the next turn even if all was written, so that other connections get theirs.
        key.interestOps((output.pending() < STOP_READING_BYTES ? SelectionKey.OP_READ : 0)
                | (output.pending() > 0 || mustResume ? SelectionKey.OP_WRITE : 0));
    }
}
