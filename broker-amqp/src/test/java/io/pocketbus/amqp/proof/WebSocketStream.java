package io.pocketbus.amqp.proof;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.ByteBuffer;

/** A socket whose bytes travel in the binary frames of a WebSocket. It has only its streams, and can be closed. */
final class WebSocketStream extends Socket {
    private static final int BINARY = 0x82;

    private final Socket carrier;
    private final DataInputStream in;
    private int leftInFrame;

    WebSocketStream(Socket carrier) throws IOException {
        this.carrier = carrier;
        String[] upgrade = {"Upgrade: websocket", "Sec-WebSocket-Version: 13", "Sec-WebSocket-Key: a"};
        if (new HttpPeer(carrier)
                        .call("GET /$servicebus/websocket", "", upgrade)
                        .status()
                != 101) {
            throw new AssertionError("The WebSocket was refused.");
        }
        in = new DataInputStream(new BufferedInputStream(carrier.getInputStream()));
    }

    @Override
    public InputStream getInputStream() {
        return new InputStream() {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                while (leftInFrame == 0) {
                    if (in.read() != BINARY) {
                        return -1;
                    }
                    int size = in.readUnsignedByte();
                    leftInFrame = size < 126 ? size : size == 126 ? in.readUnsignedShort() : (int) in.readLong();
                }
                int count = in.read(into, offset, Math.min(length, leftInFrame));
                leftInFrame -= Math.max(count, 0);
                return count;
            }
        };
    }

    @Override
    public OutputStream getOutputStream() {
        return new OutputStream() {
            @Override
            public void write(int one) throws IOException {
                write(new byte[] {(byte) one});
            }

            /** The mask is zero, which leaves the bytes as they are. */
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                ByteBuffer frame = ByteBuffer.allocate(14 + length).put((byte) BINARY);
                if (length < 126) {
                    frame.put((byte) (0x80 | length));
                } else if (length <= 0xFFFF) {
                    frame.put((byte) 0xFE).putShort((short) length);
                } else {
                    frame.put((byte) 0xFF).putLong(length);
                }
                frame.putInt(0).put(bytes, offset, length);
                carrier.getOutputStream().write(frame.array(), 0, frame.position());
            }
        };
    }

    @Override
    public synchronized void close() throws IOException {
        carrier.close();
    }
}
