package io.pocketbus.amqp.protocol;

import org.apache.qpid.protonj2.types.transport.Begin;
import org.apache.qpid.protonj2.types.transport.Flow;

/**
 * An AMQP session's flow control, which counts the frames of transfers. The counts wrap around, as an int does. The
 * endpoint's own windows never close: it slows a client by not reading its socket.
 */
final class SessionFlow {
    private static final int WINDOW = Integer.MAX_VALUE;

    final FrameWriter frames;
    final int maxPayloadBytes;

    private int framesReceived;
    private int framesSent;
    private long clientsWindow;

    SessionFlow(FrameWriter frames, Begin asked, int maxFrameBytes) {
        this.frames = frames;
        maxPayloadBytes = maxFrameBytes - FrameWriter.TRANSFER_OVERHEAD;
        framesReceived = (int) asked.getNextOutgoingId();
        clientsWindow = asked.getIncomingWindow();
    }

    void begin() {
        frames.begin(new Begin().setNextOutgoingId(0).setIncomingWindow(WINDOW).setOutgoingWindow(WINDOW));
    }

    /** The frames that were on their way when the client stated its window come out of it. */
    void onFlow(Flow flow) {
        clientsWindow = flow.getIncomingWindow() - (framesSent - (int) flow.getNextIncomingId());
    }

    void countReceived() {
        framesReceived++;
    }

    boolean hasRoom() {
        return clientsWindow > 0;
    }

    void countSent() {
        framesSent++;
        clientsWindow--;
    }

    /** Sends a flow, with the session's counts added. */
    void send(Flow flow) {
        frames.flow(flow.setNextIncomingId(framesReceived)
                .setIncomingWindow(WINDOW)
                .setNextOutgoingId(framesSent)
                .setOutgoingWindow(WINDOW));
    }
}
