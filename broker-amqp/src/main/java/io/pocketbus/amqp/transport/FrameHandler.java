package io.pocketbus.amqp.transport;

/** The protocol on a {@link FrameSocket}. */
public interface FrameHandler {
    /** Takes one whole frame, or a protocol header. */
    void onFrame(byte[] frame);

    /** Says that the operating system has taken more of the output. Nothing may be written in this call. */
    void onWritten();

    /** Says that a congested socket takes output again. */
    void onWritable();

    /** Asks for a last word to a peer that is about to be cut off. */
    void onAbort(String condition, String description);

    /** Says that the socket has closed, for whatever reason. Called once. */
    void onClosed();
}
