package io.pocketbus.amqp;

import io.pocketbus.amqp.transport.Limits;
import io.pocketbus.amqp.transport.Server;
import io.pocketbus.amqp.transport.Services;
import io.pocketbus.amqp.web.WebHandler;
import java.net.InetSocketAddress;
import java.util.List;

/**
 * Serves one handler over plain HTTP, on a port of its own, with the same limits on its peers as an endpoint. It does
 * not keep the JVM alive.
 */
public final class WebServer implements AutoCloseable {
    private final Server server;

    private WebServer(Server server) {
        this.server = server;
    }

    /**
     * Starts to listen. Port 0 takes any free one.
     *
     * @throws java.io.UncheckedIOException if the port is taken
     */
    public static WebServer start(InetSocketAddress address, WebHandler handler) {
        return new WebServer(new Server(List.of(address), Limits.DEFAULT, new Services(handler, null, null)));
    }

    /** Returns the port. */
    public int port() {
        return server.ports().get(0);
    }

    /** Begins to close, without waiting, for a caller that must not block. */
    public void stop() {
        server.stop();
    }

    /** Drops the clients, and returns once the port is free. */
    @Override
    public void close() {
        server.close();
    }
}
