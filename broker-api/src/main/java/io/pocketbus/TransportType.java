package io.pocketbus;

/** How a remote back end reaches its namespace. */
public enum TransportType {
    /** AMQP over TCP, on port 5671. */
    AMQP,
    /** AMQP over WebSockets, on port 443. */
    AMQP_OVER_WEBSOCKET
}
