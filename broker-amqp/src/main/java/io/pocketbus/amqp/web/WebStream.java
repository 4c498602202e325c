package io.pocketbus.amqp.web;

/** The body of a response, written in parts from any thread. No method blocks. A peer that stops reading is cut off. */
public interface WebStream {
    /** Sends a part. The array must not change afterwards. Nothing happens if the peer has gone. */
    void write(byte[] bytes);

    /** Tells whether the peer keeps up. While it does not, hold back further parts. */
    boolean isWritable();

    /** Sets the task that runs, on a worker thread, whenever a peer that had fallen behind has caught up. */
    void onWritable(Runnable task);

    /** Ends the response. */
    void close();
}
