package io.pocketbus.amqp.transport;

import io.pocketbus.amqp.transport.HttpRequestReader.Unacceptable;
import io.pocketbus.amqp.web.WebRequest;
import io.pocketbus.amqp.web.WebResponse;
import io.pocketbus.shaded.netty.channel.ChannelHandlerContext;
import io.pocketbus.shaded.netty.channel.ChannelOption;
import io.pocketbus.shaded.netty.channel.SimpleChannelInboundHandler;
import io.pocketbus.shaded.netty.channel.socket.ChannelInputShutdownEvent;
import io.pocketbus.shaded.netty.handler.codec.http.DefaultFullHttpResponse;
import io.pocketbus.shaded.netty.handler.codec.http.HttpContent;
import io.pocketbus.shaded.netty.handler.codec.http.HttpObject;
import io.pocketbus.shaded.netty.handler.codec.http.HttpRequest;
import io.pocketbus.shaded.netty.handler.codec.http.HttpResponseEncoder;
import io.pocketbus.shaded.netty.handler.codec.http.HttpResponseStatus;
import io.pocketbus.shaded.netty.handler.codec.http.HttpUtil;
import io.pocketbus.shaded.netty.handler.codec.http.HttpVersion;
import io.pocketbus.shaded.netty.handler.codec.http.LastHttpContent;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One HTTP connection. It serves its requests one at a time, in order, and holds no thread between them. */
final class HttpSocket extends SimpleChannelInboundHandler<HttpObject> {
    /** What a decoded request is charged beyond its bytes. */
    private static final int REQUEST_OVERHEAD_BYTES = 1024;

    /** Closing on unread input resets the connection, which could destroy a refusal before the peer has read it. */
    private static final long LINGER_MILLIS = 500;

    private static final int MOST_READ_AHEAD = 4;

    private final PeerSocket peer;
    private final Services services;
    private final Executor workers;
    private final Deque<Runnable> waiting = new ArrayDeque<>();
    private @Nullable HttpRequestReader reader;
    private @Nullable HttpExchange current;
    private long heldBytes;
    private boolean refused;
    private boolean inputEnded;

    private HttpSocket(PeerSocket peer, Services services, Executor workers) {
        this.peer = peer;
        this.services = services;
        this.workers = workers;
    }

    /** Puts the handlers of HTTP into the pipeline, after that place. */
    static void install(ChannelHandlerContext place, PeerSocket peer, Services services, Executor workers) {
        HttpSocket socket = new HttpSocket(peer, services, workers);
        peer.onEnd((condition, description) -> {}, socket::abandon);
        // A peer may end its output and still wait for the answer.
        peer.channel().config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
        place.pipeline()
                .addAfter(place.name(), "http", socket)
                .addAfter(place.name(), "http output", new HttpResponseEncoder())
                .addAfter(place.name(), "http input", new BoundedRequestDecoder(socket::hold));
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
        if (refused || peer.isClosed()) {
            return;
        }
        try {
            read(part);
        } catch (Unacceptable e) {
            refused = true;
            enqueue(() -> refuse(e.status, String.valueOf(e.getMessage())));
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            inputEnded = true;
            closeIfPeerHasLeft();
        }
    }

    /** A peer that ends its output is answered, unless the answer has to wait: then it is taken to have gone. */
    void closeIfPeerHasLeft() {
        if (inputEnded && (current == null || current.isWaiting())) {
            peer.close();
        }
    }

    /** Goes on to the next request. The whole response to the current one has been written. */
    void onAnswered(boolean keepAlive) {
        current = null;
        if (!keepAlive) {
            peer.close();
        } else if (!waiting.isEmpty()) {
            waiting.removeFirst().run();
        } else {
            hold(reader == null ? -heldBytes : 0);
            peer.awaitRequest();
            peer.channel().config().setAutoRead(true);
            closeIfPeerHasLeft();
        }
    }

    private void read(HttpObject part) throws Unacceptable {
        HttpRequestReader.checkDecoded(part);
        if (part instanceof HttpRequest head) {
            hold(REQUEST_OVERHEAD_BYTES);
            reader = new HttpRequestReader(head);
            if (HttpUtil.is100ContinueExpected(head) && current == null) {
                var unused = peer.channel()
                        .writeAndFlush(new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
            }
        }
        if (part instanceof HttpContent content && reader != null) {
            reader.add(content.content());
        }
        if (part instanceof LastHttpContent && reader != null) {
            HttpRequest head = reader.head();
            WebRequest request = reader.finish(peer.isSecure());
            reader = null;
            enqueue(() -> serve(head, request));
        }
    }

    private void enqueue(Runnable answer) {
        if (current == null) {
            answer.run();
        } else {
            waiting.add(answer);
            // Only by reading on can we learn that the peer has left a receive that waits.
            peer.channel().config().setAutoRead(waiting.size() < MOST_READ_AHEAD);
        }
    }

    private void serve(HttpRequest head, WebRequest request) {
        Services.Amqp amqp = services.amqp();
        if (amqp != null && request.header("Upgrade").equalsIgnoreCase("websocket")) {
            upgrade(request, amqp);
            return;
        }
        HttpExchange exchange = new HttpExchange(this, peer, workers, head, request);
        current = exchange;
        peer.beginService();
        workers.execute(() -> handle(exchange));
    }

    private void handle(HttpExchange exchange) {
        try {
            services.http().handle(exchange);
        } catch (RuntimeException | Error e) {
            String method = exchange.request().method();
            LoggerFactory.getLogger(HttpSocket.class).error("Could not answer an HTTP {} request", method, e);
            exchange.fail(services.http().error(500, "Pocketbus failed to answer, and has logged why."));
        }
    }

    private void upgrade(WebRequest request, Services.Amqp amqp) {
        try {
            AmqpWebSocket.accept(peer, request, amqp);
            hold(-heldBytes);
        } catch (Unacceptable e) {
            peer.handshakeFailed("its WebSocket was refused. " + e.getMessage());
            refused = true;
            refuse(e.status, String.valueOf(e.getMessage()));
        }
    }

    private void refuse(int status, String detail) {
        WebResponse refusal = services.http().error(status, detail);
        var unused = peer.channel().writeAndFlush(HttpExchange.whole(refusal, true, false));
        peer.channel().config().setAutoRead(true);
        peer.closeAfter(LINGER_MILLIS);
        closeIfPeerHasLeft();
    }

    private void hold(long bytes) {
        // After a refusal, input is thrown away.
        if (!refused) {
            heldBytes += bytes;
            peer.hold(bytes);
        }
    }

    private void abandon() {
        waiting.clear();
        if (current != null) {
            current.abandon();
        }
    }
}
