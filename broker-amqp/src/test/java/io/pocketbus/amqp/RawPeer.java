package io.pocketbus.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.SocketFactory;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.ProtonBufferAllocator;
import org.apache.qpid.protonj2.buffer.ProtonBufferUtils;
import org.apache.qpid.protonj2.buffer.impl.ProtonByteArrayBufferAllocator;
import org.apache.qpid.protonj2.codec.CodecFactory;
import org.apache.qpid.protonj2.codec.Decoder;
import org.apache.qpid.protonj2.codec.Encoder;
import org.apache.qpid.protonj2.codec.EncodingCodes;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.ApplicationProperties;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.security.SaslCode;
import org.apache.qpid.protonj2.types.security.SaslInit;
import org.apache.qpid.protonj2.types.security.SaslMechanisms;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Begin;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Open;
import org.apache.qpid.protonj2.types.transport.Performative;
import org.apache.qpid.protonj2.types.transport.ReceiverSettleMode;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.apache.qpid.protonj2.types.transport.Transfer;

/** A client that is driven frame by frame, for what the Java SDK never does. It uses one AMQP session. */
public final class RawPeer implements AutoCloseable {
    public static final int WIDE_WINDOW = 1_000_000;

    private static final int FRAME_PAYLOAD = 60_000;

    private final Socket socket;
    private final DataInputStream in;
    private final Map<String, Integer> nodes = new HashMap<>();
    private int nextHandle;
    private int nextDelivery;
    private int framesSent;
    private int framesReceived;

    /** Connects, and says nothing. */
    public RawPeer(int port) throws IOException {
        this(port, SocketFactory.getDefault());
    }

    public RawPeer(int port, SocketFactory sockets) throws IOException {
        socket = sockets.createSocket();
        socket.setReceiveBufferSize(64 * 1024);
        socket.setTcpNoDelay(true);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        socket.setSoTimeout(20_000);
        in = new DataInputStream(socket.getInputStream());
    }

    /** Speaks over a socket that is connected already. */
    public RawPeer(Socket connected) throws IOException {
        socket = connected;
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    }

    public RawPeer authenticate() throws IOException {
        write(new byte[] {'A', 'M', 'Q', 'P', 3, 1, 0, 0});
        in.readNBytes(8);
        assertThat(expect(SaslMechanisms.class).getSaslServerMechanisms()).contains(Symbol.valueOf("MSSBCBS"));
        sendSasl(new SaslInit().setMechanism(Symbol.valueOf("MSSBCBS")));
        expect(org.apache.qpid.protonj2.types.security.SaslOutcome.class);
        return greet();
    }

    /** Logs in with SASL PLAIN, and returns the outcome. */
    public SaslCode logIn(String user, String password) throws IOException {
        write(new byte[] {'A', 'M', 'Q', 'P', 3, 1, 0, 0});
        in.readNBytes(8);
        SaslInit init = new SaslInit()
                .setMechanism(Symbol.valueOf("PLAIN"))
                .setInitialResponse(new Binary(("\0" + user + "\0" + password).getBytes(UTF_8)));
        sendSasl(init);
        return expect(org.apache.qpid.protonj2.types.security.SaslOutcome.class).getCode();
    }

    public RawPeer greet() throws IOException {
        write(new byte[] {'A', 'M', 'Q', 'P', 0, 1, 0, 0});
        in.readNBytes(8);
        return this;
    }

    public RawPeer begin(Open open, int incomingWindow) throws IOException {
        send(open.setContainerId("raw"));
        send(new Begin().setNextOutgoingId(0).setIncomingWindow(incomingWindow).setOutgoingWindow(WIDE_WINDOW));
        expect(Begin.class);
        return this;
    }

    public int attachSender(String address) throws IOException {
        return attach(new Attach()
                .setRole(Role.SENDER)
                .setInitialDeliveryCount(0)
                .setSource(new Source())
                .setTarget(new Target().setAddress(address)));
    }

    public int attachReceiver(String address, SenderSettleMode mode) throws IOException {
        return attach(receiverOf(new Source().setAddress(address)).setSenderSettleMode(mode));
    }

    public static Attach receiverOf(Source source) {
        return new Attach()
                .setRole(Role.RECEIVER)
                .setReceiverSettleMode(ReceiverSettleMode.SECOND)
                .setSource(source)
                .setTarget(new Target());
    }

    public int attach(Attach attach) throws IOException {
        send(attach.setName("link-" + nextHandle).setHandle(nextHandle));
        return nextHandle++;
    }

    /** Gives credit, counted from the link's start. */
    public void credit(int handle, int credit, boolean drain) throws IOException {
        send(window(WIDE_WINDOW)
                .setHandle(handle)
                .setDeliveryCount(0)
                .setLinkCredit(credit)
                .setDrain(drain));
    }

    public Flow window(int frames) {
        return new Flow()
                .setNextIncomingId(framesReceived)
                .setIncomingWindow(frames)
                .setNextOutgoingId(framesSent)
                .setOutgoingWindow(WIDE_WINDOW);
    }

    /** Sends a message, and returns how the endpoint settled it. */
    public DeliveryState transfer(int handle, byte[] message) throws IOException {
        return transfer(handle, message, null);
    }

    public DeliveryState transfer(int handle, byte[] message, DeliveryState transaction) throws IOException {
        startTransfer(handle, message, false, transaction);
        return expect(Disposition.class).getState();
    }

    public void nextDeliveryId(int id) {
        nextDelivery = id;
    }

    public void startTransfer(int handle, byte[] message, boolean leaveUnfinished) throws IOException {
        startTransfer(handle, message, leaveUnfinished, null);
    }

    public void startTransfer(int handle, byte[] message, boolean leaveUnfinished, DeliveryState state)
            throws IOException {
        int id = nextDelivery++;
        for (int from = 0; from < message.length; from += FRAME_PAYLOAD) {
            int to = Math.min(message.length, from + FRAME_PAYLOAD);
            Transfer transfer = new Transfer()
                    .setHandle(handle)
                    .setDeliveryId(id)
                    .setDeliveryTag(new byte[] {1})
                    .setMessageFormat(0)
                    .setState(state)
                    .setMore(leaveUnfinished || to < message.length);
            frame(0, encode(transfer), Arrays.copyOfRange(message, from, to));
            framesSent++;
        }
    }

    /** Makes a request with no {@code reply-to}, as Python does. */
    public Reply request(String node, Map<String, Object> properties, Object body) throws IOException {
        if (!nodes.containsKey(node)) {
            nodes.put(node, attachSender(node));
            credit(attachReceiver(node, SenderSettleMode.SETTLED), 1_000, false);
        }
        startTransfer(nodes.get(node), requestOf(properties, body), false);
        List<Object> sections = expectMessage();
        return new Reply(((ApplicationProperties) sections.get(1)).getValue(), (Map<?, ?>)
                ((AmqpValue<?>) sections.get(2)).getValue());
    }

    public Reply manage(String entity, String operation, Map<String, Object> body) throws IOException {
        return request(entity + "/$management", Map.of("operation", "com.microsoft:" + operation), body);
    }

    public static byte[] requestOf(Map<String, Object> properties, Object body) {
        return encode(
                new Properties().setMessageId("request"), new ApplicationProperties(properties), new AmqpValue<>(body));
    }

    /** Reads the sections of the next message. */
    public List<Object> expectMessage() throws IOException {
        ProtonBuffer message = ProtonBufferAllocator.defaultAllocator().allocate();
        for (boolean more = true; more; ) {
            Frame frame = skipTo(Transfer.class);
            message.writeBytes(frame.payload());
            more = ((Transfer) frame.body()).getMore();
        }
        List<Object> sections = new ArrayList<>();
        Decoder decoder = CodecFactory.getDefaultDecoder();
        while (message.isReadable()) {
            sections.add(decoder.readObject(message, decoder.newDecoderState()));
        }
        return sections;
    }

    /** Skips to the next frame of that type. */
    public <T> T expect(Class<T> type) throws IOException {
        return type.cast(skipTo(type).body());
    }

    /** Ends the stream without an AMQP close, as a crash does. */
    public void hangUp() throws IOException {
        socket.shutdownOutput();
    }

    /** Returns once the endpoint has closed the socket; fails if it does not. */
    public void expectEnd() throws IOException {
        try {
            in.transferTo(OutputStream.nullOutputStream());
        } catch (SocketException reset) {
            // Closing a socket that has unread input resets it.
        }
    }

    /** Reads a frame, whose body is null if it is a heartbeat. */
    public Frame next() throws IOException {
        byte[] frame = new byte[in.readInt() - Integer.BYTES];
        in.readFully(frame);
        ProtonBuffer rest = ProtonByteArrayBufferAllocator.wrapped(frame).advanceReadOffset(Integer.BYTES);
        Decoder decoder = frame[1] == 1 ? CodecFactory.getDefaultSaslDecoder() : CodecFactory.getDefaultDecoder();
        Object body = rest.isReadable() ? decoder.readObject(rest, decoder.newDecoderState()) : null;
        framesReceived += body instanceof Transfer ? 1 : 0;
        return new Frame(body, rest, frame);
    }

    public void send(Performative performative) throws IOException {
        frame(0, encode(performative));
    }

    public void frame(int type, byte[]... parts) throws IOException {
        int size = 8 + Arrays.stream(parts).mapToInt(part -> part.length).sum();
        ByteBuffer frame = ByteBuffer.allocate(size)
                .putInt(size)
                .put((byte) 2)
                .put((byte) type)
                .putShort((short) 0);
        Arrays.stream(parts).forEach(frame::put);
        write(frame.array());
    }

    public byte[] read(int count) throws IOException {
        return in.readNBytes(count);
    }

    public void write(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    public static byte[] encode(Object... values) {
        return encodeWith(CodecFactory.getDefaultEncoder(), values);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    void sendSasl(Object performative) throws IOException {
        frame(1, encodeWith(CodecFactory.getDefaultSaslEncoder(), performative));
    }

    private Frame skipTo(Class<?> type) throws IOException {
        Frame frame = next();
        while (!type.isInstance(frame.body())) {
            assertThat(frame.body() instanceof Close)
                    .as("closed with %s", frame.body())
                    .isFalse();
            frame = next();
        }
        return frame;
    }

    private static byte[] encodeWith(Encoder encoder, Object... values) {
        ProtonBuffer buffer = ProtonBufferAllocator.defaultAllocator().allocate();
        for (Object value : values) {
            encoder.writeObject(buffer, encoder.newEncoderState(), value);
        }
        return ProtonBufferUtils.toByteArray(buffer);
    }

    /** A frame that was read. Its bytes start after its size. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Frame(Object body, ProtonBuffer payload, byte[] bytes) {
        private static final int LIST_START = 7;

        public int size() {
            return Integer.BYTES + bytes.length;
        }

        /** Returns how many fields of the performative were on the wire. */
        public int fieldCount() {
            return switch (bytes[LIST_START]) {
                case EncodingCodes.LIST0 -> 0;
                case EncodingCodes.LIST8 -> bytes[LIST_START + 2];
                default -> ByteBuffer.wrap(bytes).getInt(LIST_START + 1 + Integer.BYTES);
            };
        }
    }

    public record Reply(Map<String, Object> properties, Map<?, ?> body) {
        public Object status() {
            return properties.getOrDefault("statusCode", properties.get("status-code"));
        }
    }
}
