package io.pocketbus.amqp.transport;

import io.pocketbus.amqp.web.WebExchange;
import io.pocketbus.amqp.web.WebRequest;
import io.pocketbus.amqp.web.WebResponse;
import io.pocketbus.amqp.web.WebStream;
import io.pocketbus.shaded.netty.buffer.Unpooled;
import io.pocketbus.shaded.netty.handler.codec.http.DefaultFullHttpResponse;
import io.pocketbus.shaded.netty.handler.codec.http.DefaultHttpContent;
import io.pocketbus.shaded.netty.handler.codec.http.DefaultHttpResponse;
import io.pocketbus.shaded.netty.handler.codec.http.HttpObject;
import io.pocketbus.shaded.netty.handler.codec.http.HttpRequest;
import io.pocketbus.shaded.netty.handler.codec.http.HttpResponse;
import io.pocketbus.shaded.netty.handler.codec.http.HttpResponseStatus;
import io.pocketbus.shaded.netty.handler.codec.http.HttpUtil;
import io.pocketbus.shaded.netty.handler.codec.http.HttpVersion;
import io.pocketbus.shaded.netty.handler.codec.http.LastHttpContent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** Carries a handler's answer from its thread to the I/O thread, and cuts off a peer that does not read it. */
final class HttpExchange implements WebExchange {
    private static final int CONGESTED_BYTES = 256 * 1024;

    private final HttpSocket socket;
    private final PeerSocket peer;
    private final Executor workers;
    private final WebRequest request;
    private final boolean keepAlive;
    private final boolean withBody;
    private final AtomicBoolean answered = new AtomicBoolean();
    private final AtomicLong unwrittenBytes = new AtomicLong();
    private volatile Runnable onWritable = () -> {};
    private volatile boolean delivered;
    private volatile boolean abandoned;

    // The I/O thread alone uses these.
    private final List<Runnable> onAbandoned = new ArrayList<>();
    private int unwrittenParts;
    private boolean lastPartQueued;

    HttpExchange(HttpSocket socket, PeerSocket peer, Executor workers, HttpRequest head, WebRequest request) {
        this.socket = socket;
        this.peer = peer;
        this.workers = workers;
        this.request = request;
        keepAlive = head.protocolVersion().equals(HttpVersion.HTTP_1_1) && HttpUtil.isKeepAlive(head);
        withBody = !request.method().equals("HEAD");
    }

    static HttpResponse whole(WebResponse response, boolean withBody, boolean keepAlive) {
        HttpResponse whole = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1,
                HttpResponseStatus.valueOf(response.status()),
                withBody ? Unpooled.wrappedBuffer(response.body()) : Unpooled.EMPTY_BUFFER);
        addHeaders(whole, response.headers(), keepAlive);
        whole.headers().set("Content-Length", response.body().length);
        return whole;
    }

    @Override
    public WebRequest request() {
        return request;
    }

    @Override
    public void respond(WebResponse response) {
        begin(whole(response, withBody, keepAlive), response.body().length);
    }

    @Override
    public WebStream stream(int status, Map<String, String> headers) {
        HttpResponse head = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(status));
        addHeaders(head, headers, keepAlive);
        // Otherwise the end of the connection is the end of the body.
        HttpUtil.setTransferEncodingChunked(head, keepAlive && withBody);
        begin(head, 0);
        return new Stream();
    }

    @Override
    public void onAbandoned(Runnable task) {
        Runnable ifUndelivered = () -> {
            if (!delivered) {
                workers.execute(task);
            }
        };
        Runnable register = () -> {
            if (abandoned) {
                ifUndelivered.run();
            } else if (!delivered) {
                onAbandoned.add(task);
                socket.closeIfPeerHasLeft();
            }
        };
        if (!peer.peers().loop().execute(register)) {
            ifUndelivered.run();
        }
    }

    /** Answers for a handler that threw, or cuts short the answer that it began. */
    void fail(WebResponse failure) {
        if (answered.get()) {
            peer.peers().loop().execute(peer::close);
        } else {
            respond(failure);
        }
    }

    /** Tells whether the handler waits for something, and wants to know if the peer leaves meanwhile. */
    boolean isWaiting() {
        return !onAbandoned.isEmpty() && !lastPartQueued;
    }

    void abandon() {
        abandoned = true;
        onAbandoned.forEach(workers::execute);
        onAbandoned.clear();
    }

    private void begin(HttpResponse response, int bytes) {
        if (answered.getAndSet(true)) {
            throw new IllegalStateException("The request has been answered already.");
        }
        send(response, bytes);
    }

    private void send(HttpObject part, int bytes) {
        unwrittenBytes.addAndGet(bytes);
        peer.peers().loop().execute(() -> write(part, bytes));
    }

    private void write(HttpObject part, int bytes) {
        if (abandoned || lastPartQueued) {
            return;
        }
        lastPartQueued = part instanceof LastHttpContent;
        unwrittenParts++;
        peer.hold(bytes);
        var unused = peer.channel().writeAndFlush(part).addListener(write -> {
            if (write.isSuccess()) {
                onWritten(part, bytes);
            } else {
                peer.close();
            }
        });
        if (unwrittenParts == 1) {
            peer.closeUnlessProgress();
        }
    }

    private void onWritten(HttpObject part, int bytes) {
        peer.hold(-bytes);
        long left = unwrittenBytes.addAndGet(-bytes);
        if (--unwrittenParts == 0) {
            peer.cancelDeadline();
        } else {
            peer.closeUnlessProgress();
        }
        if (part instanceof LastHttpContent) {
            delivered = true;
            socket.onAnswered(keepAlive);
        } else if (left < CONGESTED_BYTES && left + bytes >= CONGESTED_BYTES) {
            workers.execute(onWritable);
        }
    }

    private static void addHeaders(HttpResponse response, Map<String, String> headers, boolean keepAlive) {
        headers.forEach(response.headers()::set);
        response.headers().set("X-Content-Type-Options", "nosniff");
        if (!keepAlive) {
            response.headers().set("Connection", "close");
        }
    }

    private final class Stream implements WebStream {
        @Override
        public void write(byte[] bytes) {
            if (withBody && !abandoned) {
                send(new DefaultHttpContent(Unpooled.wrappedBuffer(bytes)), bytes.length);
            }
        }

        @Override
        public boolean isWritable() {
            return !abandoned && unwrittenBytes.get() < CONGESTED_BYTES;
        }

        @Override
        public void onWritable(Runnable task) {
            onWritable = task;
        }

        @Override
        public void close() {
            send(LastHttpContent.EMPTY_LAST_CONTENT, 0);
        }
    }
}
