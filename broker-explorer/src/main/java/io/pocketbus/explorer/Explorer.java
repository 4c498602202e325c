package io.pocketbus.explorer;

import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.amqp.WebServer;
import io.pocketbus.amqp.web.WebHandler;
import io.pocketbus.core.Adapters;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.explorer.api.Api;
import io.pocketbus.explorer.web.Site;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A web page that shows a namespace and every message's story, with the JSON API that it uses.
 *
 * <pre>{@code
 * try (Explorer explorer = Explorer.start(bus)) {
 *     System.out.println(explorer.uri());
 * }
 * }</pre>
 *
 * <p>It switches the namespace's trace on, and otherwise costs nothing while nobody looks.
 */
public final class Explorer implements AutoCloseable {
    private final WebServer server;

    private Explorer(WebServer server) {
        this.server = server;
    }

    /** Serves the explorer on any free port of the loopback address. */
    public static Explorer start(Pocketbus bus) {
        return start(bus, 0);
    }

    /**
     * Serves the explorer on a port of the loopback address.
     *
     * @throws java.io.UncheckedIOException if the port is in use
     */
    public static Explorer start(Pocketbus bus, int port) {
        InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
        return new Explorer(WebServer.start(address, handler(bus, 0, null)));
    }

    /**
     * Makes an endpoint serve the explorer at {@code /$explorer/}.
     *
     * @param key the endpoint's key, which the explorer then asks for. Without one it answers only to loopback names,
     *     and an endpoint that has a key or token refuses to start.
     */
    public static void mount(AmqpEndpoint.Builder endpoint, Pocketbus bus, @Nullable String key) {
        endpoint.mount("$explorer", handler(bus, 1, key));
    }

    /** Returns the page's address. The JSON API is under {@code api/}. */
    public URI uri() {
        return URI.create("http://localhost:" + server.port() + "/");
    }

    /** Stops serving. The namespace and its trace go on. */
    @Override
    public void close() {
        server.close();
    }

    @Override
    public String toString() {
        return "Explorer[" + uri() + "]";
    }

    private static WebHandler handler(Pocketbus bus, int mountDepth, @Nullable String key) {
        Adapters.startTrace(Objects.requireNonNull(bus, "bus"));
        return new Site(mountDepth, key, () -> Api.routes(bus));
    }
}
