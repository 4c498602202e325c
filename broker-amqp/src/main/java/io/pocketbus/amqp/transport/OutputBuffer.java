package io.pocketbus.amqp.transport;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;

/** The bytes that wait for a socket. */
final class OutputBuffer {
    private static final int INITIAL_BYTES = 4 * 1024;
    private static final int MOST_BYTES_TO_KEEP = 1024 * 1024;
    /** The JDK copies all that it is offered, however little the socket takes. */
    private static final int MOST_BYTES_A_WRITE = 256 * 1024;

    private byte[] bytes = new byte[INITIAL_BYTES];
    private int start;
    private int end;
    private long flushed;

    int pending() {
        return end - start;
    }

    long flushed() {
        return flushed;
    }

    void add(ProtonBuffer frame) {
        int length = frame.getReadableBytes();
        if (length > bytes.length - end) {
            int pending = pending();
            int wanted = Math.multiplyExact(2, pending + length);
            byte[] target = wanted > bytes.length ? new byte[wanted] : bytes;
            System.arraycopy(bytes, start, target, 0, pending);
            bytes = target;
            start = 0;
            end = pending;
        }
        frame.copyInto(frame.getReadOffset(), bytes, end, length);
        end += length;
    }

    void flushTo(SocketChannel channel) throws IOException {
        while (start < end) {
            int offered = Math.min(pending(), MOST_BYTES_A_WRITE);
            int written = channel.write(ByteBuffer.wrap(bytes, start, offered));
            start += written;
            flushed += written;
            if (written < offered) {
                return;
            }
        }
        start = 0;
        end = 0;
        if (bytes.length > MOST_BYTES_TO_KEEP) {
            bytes = new byte[INITIAL_BYTES];
        }
    }
}
