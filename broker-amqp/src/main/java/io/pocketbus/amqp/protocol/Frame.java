package io.pocketbus.amqp.protocol;

import io.pocketbus.amqp.transport.FrameSocket;
import java.nio.ByteBuffer;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.impl.ProtonByteArrayBufferAllocator;
import org.apache.qpid.protonj2.codec.DecodeException;
import org.apache.qpid.protonj2.codec.DecoderState;
import org.jspecify.annotations.Nullable;

/**
 * A frame that a client has sent.
 *
 * @param channel the AMQP session that it is for
 * @param performative what it says, which is nothing in a heartbeat
 * @param payload the bytes after that
 */
record Frame(int channel, @Nullable Object performative, ByteBuffer payload) {
    static final int AMQP = 0;
    static final int SASL = 1;

    private static final int DATA_OFFSET = 4;
    private static final int TYPE = 5;
    private static final int CHANNEL = 6;

    /** Decodes a frame, which has to be of the given type. */
    static Frame read(byte[] bytes, int type, DecoderState codec) {
        int start = Integer.BYTES * Byte.toUnsignedInt(bytes[DATA_OFFSET]);
        if (start < FrameSocket.HEADER_BYTES || start > bytes.length || bytes[TYPE] != type) {
            throw new ProtocolViolation(
                    "amqp:connection:framing-error", "A frame has a wrong type or data offset in its header.");
        }
        ByteBuffer frame = ByteBuffer.wrap(bytes);
        ProtonBuffer body = ProtonByteArrayBufferAllocator.wrapped(bytes).setReadOffset(start);
        try {
            Object performative = body.isReadable() ? codec.getDecoder().readObject(body, codec.reset()) : null;
            return new Frame(frame.getChar(CHANNEL), performative, frame.position(body.getReadOffset()));
        } catch (RuntimeException e) {
            String reason = e instanceof DecodeException ? e.getMessage() : "it is cut short or damaged.";
            throw new ProtocolViolation("amqp:decode-error", "A frame is not valid AMQP: " + reason);
        }
    }
}
