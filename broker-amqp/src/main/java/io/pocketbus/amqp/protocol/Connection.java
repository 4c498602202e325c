package io.pocketbus.amqp.protocol;

import io.pocketbus.amqp.transport.FrameSocket;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.qpid.protonj2.codec.CodecFactory;
import org.apache.qpid.protonj2.codec.DecoderState;
import org.apache.qpid.protonj2.types.transport.Begin;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.End;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.Open;
import org.jspecify.annotations.Nullable;

/** An AMQP connection: its opening and closing, and the sessions on its channels. */
public final class Connection {
    private static final int MAX_CHANNEL = 4_999;
    private static final int SMALLEST_FRAME_LIMIT = 512;

    private final FrameSocket socket;
    private final Listener listener;
    private final FrameWriter frames;
    private final Open answer;
    private final DecoderState codec = CodecFactory.getDefaultDecoder().newDecoderState();
    private final Map<Integer, Session> sessions = new LinkedHashMap<>();
    private boolean greeted;
    private @Nullable Open asked;
    private boolean opened;
    private boolean closedByClient;

    /** Awaits the client's protocol header. The client is to be heard from within the time-out. */
    public Connection(FrameSocket socket, long idleTimeoutMillis, Listener listener) {
        this.socket = socket;
        this.listener = listener;
        frames = new FrameWriter(socket, 0);
        answer = new Open()
                .setContainerId("pocketbus")
                .setMaxFrameSize(FrameSocket.MAX_FRAME_BYTES)
                .setChannelMax(MAX_CHANNEL)
                .setIdleTimeout(idleTimeoutMillis);
    }

    /**
     * Takes the protocol header, or the next frame.
     *
     * @throws ProtocolViolation if the client may not send it
     */
    public void read(byte[] bytes) {
        if (!greeted) {
            answerHeader(socket, bytes, FrameSocket.AMQP_HEADER);
            greeted = true;
            return;
        }
        Frame frame = Frame.read(bytes, Frame.AMQP, codec);
        Object performative = frame.performative();
        if (performative == null) {
            return;
        }
        if (asked == null) {
            onFirstFrame(performative);
        } else if (performative instanceof Begin begin) {
            onBegin(frame.channel(), begin, asked);
        } else if (performative instanceof End) {
            onEnd(frame.channel());
        } else if (performative instanceof Close) {
            onClose();
        } else {
            Link attached = session(frame.channel()).read(performative, frame.payload());
            if (attached != null) {
                listener.onAttach(attached);
            }
        }
    }

    /** Returns the answer to the client's {@code open}, to which more can be added until it is sent. */
    public Open answer() {
        return answer;
    }

    /** Sends that answer, unless it has been sent. */
    public void open() {
        if (!opened) {
            opened = true;
            frames.open(answer);
        }
    }

    /** Tells whether the connection has been opened, whether or not it has closed since. */
    public boolean wasOpened() {
        return opened;
    }

    /** Says goodbye, if the client has come far enough to hear it, and closes the socket. */
    public void close(@Nullable ErrorCondition error) {
        if (greeted) {
            open();
            frames.close(error);
        }
        socket.close();
    }

    /** Tells whether the client has ended the connection in the orderly way. */
    public boolean wasClosedByClient() {
        return closedByClient;
    }

    /** Ends all links and sessions without a word to the client. */
    public void discardSessions() {
        List<Session> all = List.copyOf(sessions.values());
        sessions.clear();
        for (Session session : all) {
            session.discardLinks(closedByClient);
            listener.onEnd(session);
        }
    }

    /** A client that asks for another protocol is told the one that is spoken here, before it is cut off. */
    static void answerHeader(FrameSocket socket, byte[] header, long ours) {
        socket.writeHeader(ours);
        if (ByteBuffer.wrap(header).getLong() != ours) {
            throw ProtocolViolation.illegalState("Another protocol header was expected.");
        }
    }

    private void onFirstFrame(Object performative) {
        if (!(performative instanceof Open open)) {
            throw ProtocolViolation.illegalState("The first frame must open the connection.");
        }
        if (open.getMaxFrameSize() < SMALLEST_FRAME_LIMIT) {
            throw new ProtocolViolation("amqp:invalid-field", "max-frame-size must be at least 512.");
        }
        asked = open;
        listener.onOpen(open);
    }

    private void onBegin(int channel, Begin begin, Open open) {
        if (channel > MAX_CHANNEL || sessions.containsKey(channel) || begin.hasRemoteChannel()) {
            throw ProtocolViolation.illegalState(
                    "A session must begin on a free channel up to " + MAX_CHANNEL + ", with no remote channel.");
        }
        int maxFrameBytes = (int) Math.min(open.getMaxFrameSize(), FrameSocket.MAX_FRAME_BYTES);
        Session session = new Session(new SessionFlow(new FrameWriter(socket, channel), begin, maxFrameBytes));
        sessions.put(channel, session);
        session.flow.begin();
        listener.onBegin(session);
    }

    private void onEnd(int channel) {
        Session session = session(channel);
        sessions.remove(channel);
        session.discardLinks(true);
        listener.onEnd(session);
        session.flow.frames.end();
    }

    private void onClose() {
        closedByClient = true;
        listener.onClose();
        close(null);
    }

    private Session session(int channel) {
        Session session = sessions.get(channel);
        if (session == null) {
            throw ProtocolViolation.illegalState("No session has begun on channel " + channel + ".");
        }
        return session;
    }

    /** Hears what the client begins and ends. */
    public interface Listener {
        /** The client has opened the connection, and awaits {@link #open} or {@link #close}. */
        void onOpen(Open asked);

        /** A session has begun. */
        void onBegin(Session session);

        /** The client has attached a link, and awaits {@link Link#open} or {@link Link#detach}. */
        void onAttach(Link link);

        /** A session has ended, and its links before it. */
        void onEnd(Session session);

        /** The client has closed the connection, and is about to be answered. */
        void onClose();
    }
}
