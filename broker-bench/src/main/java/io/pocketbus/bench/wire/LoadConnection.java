package io.pocketbus.bench.wire;

import io.pocketbus.bench.contender.Consumer;
import io.pocketbus.bench.contender.Order;
import io.pocketbus.bench.measure.Sequence;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.IntStream;
import javax.net.ssl.SSLContext;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.ProtonBufferAllocator;
import org.apache.qpid.protonj2.buffer.ProtonBufferUtils;
import org.apache.qpid.protonj2.codec.CodecFactory;
import org.apache.qpid.protonj2.codec.Decoder;
import org.apache.qpid.protonj2.codec.Encoder;
import org.apache.qpid.protonj2.types.messaging.ApplicationProperties;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Begin;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Open;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.jspecify.annotations.Nullable;

/**
 * A client that keeps a number of orders on their way through one queue, and accepts each by itself. It fills in frames
 * that were encoded beforehand, because with a real client library the server would not be the limit.
 */
final class LoadConnection implements Closeable {
    private static final int CREDIT = 1_000;
    private static final int FRAME_HEADER_BYTES = 8;
    private static final byte TRANSFER = 0x14;
    private static final byte DISPOSITION = 0x15;
    private static final byte[] PROTOCOL_HEADER = hex("414d5150 00010000");

    /** SASL's header, and a frame that chooses ANONYMOUS. */
    private static final byte[] ANONYMOUS_SIGN_IN =
            hex("414d5150 03010000 00000019 02010000 005341 c00c01 a309 414e4f4e594d4f5553");

    /** Handle 0, a delivery id and a tag to fill in, message format 0, unsettled. */
    private static final byte[] SEND = hex("005314 c00f05 43 70 00000000 a004 00000000 43 42");

    /** As receiver, a delivery id to fill in, no range, settled, accepted. */
    private static final byte[] ACCEPT = hex("005315 c00d05 41 70 00000000 40 41 00532445");

    private static final int ID_OFFSET = 8;
    private static final int TAG_OFFSET = 14;
    private static final byte[][] ORDERS =
            IntStream.range(0, Order.CYCLE).mapToObj(LoadConnection::order).toArray(byte[][]::new);

    private final Socket plain;
    private final Socket socket;
    private final int window;
    private final ByteBuffer in = ByteBuffer.allocate(1 << 20);
    private final ByteBuffer out = ByteBuffer.allocate(1 << 20);
    private final Sequence arrivals = new Sequence();
    private int sent;
    private int maySendUpTo;
    private int serversFirstId;
    private long serversHandleForSends = -1;

    /** Connects, under TLS if it is given, to keep {@code window} orders sent and not yet received. */
    LoadConnection(int port, @Nullable SSLContext tls, String queue, int window) throws IOException {
        this.window = window;
        plain = new Socket(InetAddress.getLoopbackAddress(), port);
        plain.setTcpNoDelay(true);
        plain.setSoTimeout((int) Consumer.PATIENCE.toMillis());
        socket = tls == null ? plain : tls.getSocketFactory().createSocket(plain, Server.HOST, port, true);
        signIn();
        out.put(PROTOCOL_HEADER);
        frame(encode(new Open().setContainerId(queue)));
        frame(encode(new Begin()
                .setNextOutgoingId(0)
                .setIncomingWindow(Integer.MAX_VALUE)
                .setOutgoingWindow(Integer.MAX_VALUE)));
        frame(encode(attach(0, Role.SENDER, new Source(), new Target().setAddress(queue))));
        frame(encode(attach(1, Role.RECEIVER, new Source().setAddress(queue), new Target())));
        flush();
        socket.getInputStream().readNBytes(PROTOCOL_HEADER.length);
    }

    /** Waits for the server, answers all that has come, and returns how many orders that was. */
    int exchange() throws IOException {
        long before = arrivals.next();
        do {
            int count = socket.getInputStream().read(in.array(), in.position(), in.remaining());
            if (count < 0) {
                throw new EOFException("The server has closed the connection.");
            }
            in.position(in.position() + count).flip();
            while (in.remaining() >= FRAME_HEADER_BYTES && in.remaining() >= in.getInt(in.position())) {
                int end = in.position() + in.getInt(in.position());
                onFrame(in.position() + FRAME_HEADER_BYTES, end);
                in.position(end);
            }
            in.compact();
        } while (socket.getInputStream().available() > 0
                || plain.getInputStream().available() > 0);
        while (sent - arrivals.next() < window && sent < maySendUpTo) {
            sendOrder();
        }
        flush();
        return (int) (arrivals.next() - before);
    }

    @Override
    public void close() throws IOException {
        plain.close();
    }

    private void signIn() throws IOException {
        socket.getOutputStream().write(ANONYMOUS_SIGN_IN);
        DataInputStream answers = new DataInputStream(socket.getInputStream());
        answers.readLong();
        // The list of mechanisms, and the outcome.
        answers.readNBytes(answers.readInt() - Integer.BYTES);
        answers.readNBytes(answers.readInt() - Integer.BYTES);
    }

    private void onFrame(int start, int end) {
        if (start == end || in.get(start + 2) == DISPOSITION) {
            // An order that was refused shows by not arriving.
            return;
        }
        if (in.get(start + 2) == TRANSFER) {
            onOrder(end);
            return;
        }
        Decoder decoder = CodecFactory.getDefaultDecoder();
        Object performative = decoder.readObject(
                ProtonBufferAllocator.defaultAllocator().copy(in.array(), start, end - start),
                decoder.newDecoderState());
        if (performative instanceof Attach attach && attach.getRole() == Role.RECEIVER) {
            serversHandleForSends = attach.getHandle();
        } else if (performative instanceof Attach) {
            giveCredit();
        } else if (performative instanceof Begin begin) {
            serversFirstId = (int) begin.getNextOutgoingId();
        } else if (performative instanceof Flow flow && flow.hasHandle() && flow.getHandle() == serversHandleForSends) {
            maySendUpTo = (int) (flow.getDeliveryCount() + flow.getLinkCredit());
        } else if (performative instanceof Detach || performative instanceof Close) {
            throw new IllegalStateException("The server has given up: " + performative);
        }
    }

    /** The body ends the frame, and starts with the order's number. Both servers count deliveries from 0. */
    private void onOrder(int end) {
        int id = (int) arrivals.next();
        arrivals.accept(Long.reverseBytes(in.getLong(end - Order.BODY_SIZE)));
        out.putInt(frame(ACCEPT) + ID_OFFSET, id);
        if (arrivals.next() % (CREDIT / 2) == 0) {
            giveCredit();
        }
    }

    private void sendOrder() {
        int start = frame(ORDERS[sent % Order.CYCLE]);
        out.putInt(start + ID_OFFSET, sent).putInt(start + TAG_OFFSET, sent);
        out.putLong(out.position() - Order.BODY_SIZE, Long.reverseBytes(sent++));
    }

    private void giveCredit() {
        frame(encode(new Flow()
                .setNextIncomingId(serversFirstId + arrivals.next())
                .setIncomingWindow(Integer.MAX_VALUE)
                .setNextOutgoingId(sent)
                .setOutgoingWindow(Integer.MAX_VALUE)
                .setHandle(1)
                .setDeliveryCount(arrivals.next())
                .setLinkCredit(CREDIT)));
    }

    /** Adds a frame on channel 0, and returns where its body starts. */
    private int frame(byte[] body) {
        out.putInt(FRAME_HEADER_BYTES + body.length).putInt(0x0200_0000).put(body);
        return out.position() - body.length;
    }

    private void flush() throws IOException {
        socket.getOutputStream().write(out.array(), 0, out.position());
        out.clear();
    }

    private static Attach attach(int handle, Role role, Source source, Target target) {
        return new Attach()
                .setName(role.name())
                .setHandle(handle)
                .setRole(role)
                .setSenderSettleMode(SenderSettleMode.UNSETTLED)
                .setSource(source)
                .setTarget(target)
                .setInitialDeliveryCount(0);
    }

    private static byte[] order(int number) {
        Map<String, Object> properties = Map.of(
                "region", Order.region(number), "product", Order.product(number), "amount", Order.amount(number));
        byte[] message = encode(new ApplicationProperties(properties), new Data(Order.body(number)));
        return ByteBuffer.allocate(SEND.length + message.length)
                .put(SEND)
                .put(message)
                .array();
    }

    private static byte[] encode(Object... values) {
        Encoder encoder = CodecFactory.getDefaultEncoder();
        ProtonBuffer buffer = ProtonBufferAllocator.defaultAllocator().allocate();
        for (Object value : values) {
            encoder.writeObject(buffer, encoder.newEncoderState(), value);
        }
        return ProtonBufferUtils.toByteArray(buffer);
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }
}
