package io.pocketbus.amqp.web;

/** Answers HTTP requests. It decides for itself whom to admit: nothing has checked their origin, host or token. */
@FunctionalInterface
public interface WebHandler {
    /**
     * Answers one request, now or later. It is called on one of a few worker threads, so it may call the broker, but
     * should not wait for messages. If it throws, the peer gets status 500 and the failure is logged.
     */
    void handle(WebExchange exchange);

    /** Tells whether it relies on being reached only by trusted callers. An endpoint with a key or token refuses it. */
    default boolean admitsAnyone() {
        return false;
    }

    /** Words the answer to a request that is malformed or too large, or on which {@link #handle} threw. It must not block. */
    default WebResponse error(int status, String detail) {
        return WebResponse.of(status, "text/plain", detail);
    }
}
