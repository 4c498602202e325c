package io.pocketbus.amqp.transport;

import io.pocketbus.amqp.web.WebHandler;
import io.pocketbus.amqp.web.WebRequest;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Server} offers on each of its ports.
 *
 * @param http answers HTTP requests
 * @param amqp serves AMQP, or is null if there is only HTTP
 * @param tls gives the server's context, and is first asked when a client wants TLS; null if there is no TLS
 */
public record Services(
        WebHandler http, @Nullable Amqp amqp, @Nullable Supplier<SSLContext> tls) {
    /**
     * How AMQP is served, on a bare socket or over WebSocket.
     *
     * @param connect gives the protocol for a socket whose header has arrived
     * @param allowsPlainText whether it is served without TLS too
     * @param webSocketObjection gives the reason, if there is one, to refuse a request for a WebSocket
     */
    public record Amqp(
            Function<FrameSocket, FrameHandler> connect,
            boolean allowsPlainText,
            Function<WebRequest, Optional<String>> webSocketObjection) {}
}
