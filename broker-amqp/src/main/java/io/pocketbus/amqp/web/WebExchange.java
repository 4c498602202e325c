package io.pocketbus.amqp.web;

import java.util.Map;

/** One request and the way to answer it, once, from any thread. No method blocks. */
public interface WebExchange {
    /** Returns the request, which has been read to its end. */
    WebRequest request();

    /** Sends a whole response. Nothing happens if the peer has gone. */
    void respond(WebResponse response);

    /** Begins a response whose body follows in parts, such as server-sent events. */
    WebStream stream(int status, Map<String, String> headers);

    /** Runs the task on a worker thread if the connection ends, or has ended, before the whole response was written. */
    void onAbandoned(Runnable task);
}
