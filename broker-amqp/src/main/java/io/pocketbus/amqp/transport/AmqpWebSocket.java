package io.pocketbus.amqp.transport;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.pocketbus.amqp.transport.HttpRequestReader.Unacceptable;
import io.pocketbus.amqp.web.WebRequest;
import io.pocketbus.shaded.netty.buffer.ByteBuf;
import io.pocketbus.shaded.netty.channel.ChannelDuplexHandler;
import io.pocketbus.shaded.netty.channel.ChannelHandlerContext;
import io.pocketbus.shaded.netty.channel.ChannelOption;
import io.pocketbus.shaded.netty.channel.ChannelPipeline;
import io.pocketbus.shaded.netty.channel.ChannelPromise;
import io.pocketbus.shaded.netty.handler.codec.http.DefaultFullHttpResponse;
import io.pocketbus.shaded.netty.handler.codec.http.HttpRequestDecoder;
import io.pocketbus.shaded.netty.handler.codec.http.HttpResponse;
import io.pocketbus.shaded.netty.handler.codec.http.HttpResponseEncoder;
import io.pocketbus.shaded.netty.handler.codec.http.HttpResponseStatus;
import io.pocketbus.shaded.netty.handler.codec.http.HttpVersion;
import io.pocketbus.shaded.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.pocketbus.shaded.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.pocketbus.shaded.netty.handler.codec.http.websocketx.ContinuationWebSocketFrame;
import io.pocketbus.shaded.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.pocketbus.shaded.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.pocketbus.shaded.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.pocketbus.shaded.netty.handler.codec.http.websocketx.WebSocket13FrameEncoder;
import io.pocketbus.shaded.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.pocketbus.shaded.netty.handler.codec.http.websocketx.WebSocketFrame;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;

/** Carries the stream of AMQP in a WebSocket's binary frames, whose boundaries mean nothing. */
final class AmqpWebSocket extends ChannelDuplexHandler {
    private static final int MAX_FRAME_BYTES = 2 * 1024 * 1024;
    /** What RFC 6455 has the server hash with the client's key. */
    private static final String KEY_SUFFIX = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";

    private final PeerSocket peer;

    private AmqpWebSocket(PeerSocket peer) {
        this.peer = peer;
    }

    /** Answers the request, whatever its path, since each SDK spells that differently, and turns the socket over to AMQP. */
    static void accept(PeerSocket peer, WebRequest request, Services.Amqp amqp) throws Unacceptable {
        Optional<String> objection = amqp.webSocketObjection().apply(request);
        if (objection.isPresent()) {
            throw new Unacceptable(403, objection.get());
        }
        ChannelPipeline pipeline = peer.channel().pipeline();
        var unused = pipeline.writeAndFlush(consent(request));
        pipeline.remove(HttpResponseEncoder.class);
        pipeline.replace(HttpSocket.class, "websocket", new AmqpWebSocket(peer));
        pipeline.addAfter("websocket", "amqp", new FrameSocket(peer, amqp.connect()).inPipeline());
        pipeline.addBefore("websocket", "websocket output", new WebSocket13FrameEncoder(false));
        pipeline.replace(HttpRequestDecoder.class, "websocket input", new CountingDecoder(peer));
        peer.channel().config().setAutoRead(true).setOption(ChannelOption.ALLOW_HALF_CLOSURE, false);
        peer.awaitRequest();
    }

    private static HttpResponse consent(WebRequest request) throws Unacceptable {
        String key = request.header("Sec-WebSocket-Key");
        if (!request.method().equals("GET")
                || key.isEmpty()
                || !request.header("Sec-WebSocket-Version").equals("13")) {
            throw new Unacceptable(
                    400, "A WebSocket needs a GET with Sec-WebSocket-Key and Sec-WebSocket-Version: 13.");
        }
        HttpResponse consent =
                new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.SWITCHING_PROTOCOLS);
        consent.headers()
                .set("Upgrade", "websocket")
                .set("Connection", "Upgrade")
                .set("Sec-WebSocket-Accept", proofOf(key));
        String offered = request.header("Sec-WebSocket-Protocol");
        if (!offered.isEmpty()) {
            String chosen = Arrays.stream(offered.split(","))
                    .map(String::strip)
                    .filter(name -> name.equalsIgnoreCase("amqp") || name.equalsIgnoreCase("AMQPWSB10"))
                    .findFirst()
                    .orElseThrow(() -> new Unacceptable(400, "The sub-protocol must be amqp or AMQPWSB10."));
            consent.headers().set("Sec-WebSocket-Protocol", chosen);
        }
        return consent;
    }

    private static String proofOf(String key) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-1").digest((key + KEY_SUFFIX).getBytes(US_ASCII));
            return Base64.getEncoder().encodeToString(hash);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has SHA-1.", e);
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        WebSocketFrame frame = (WebSocketFrame) message;
        if (frame instanceof BinaryWebSocketFrame || frame instanceof ContinuationWebSocketFrame) {
            context.fireChannelRead(frame.content());
        } else if (frame instanceof PingWebSocketFrame) {
            pong(context, frame.content());
        } else {
            frame.release();
            if (!(frame instanceof PongWebSocketFrame)) {
                peer.close();
            }
        }
    }

    @Override
    public void write(ChannelHandlerContext context, Object bytes, ChannelPromise promise) {
        var unused = context.write(new BinaryWebSocketFrame((ByteBuf) bytes), promise);
    }

    @Override
    public void close(ChannelHandlerContext context, ChannelPromise promise) {
        var unused = context.writeAndFlush(new CloseWebSocketFrame(WebSocketCloseStatus.NORMAL_CLOSURE));
        unused = context.close(promise);
    }

    /** A peer may ping and never read, so a pong counts until it has left. */
    private void pong(ChannelHandlerContext context, ByteBuf payload) {
        int weight = 256 + payload.readableBytes();
        peer.hold(weight);
        var unused = context.writeAndFlush(new PongWebSocketFrame(payload)).addListener(sent -> peer.hold(-weight));
    }

    /** Counts the part of a frame that has arrived against the memory that all peers share. */
    private static final class CountingDecoder extends WebSocket13FrameDecoder {
        private final UnfinishedInput unfinished;

        CountingDecoder(PeerSocket peer) {
            super(true, false, MAX_FRAME_BYTES);
            setDiscardAfterReads(1);
            unfinished = new UnfinishedInput(peer);
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object bytes) throws Exception {
            super.channelRead(context, bytes);
            unfinished.isNow(internalBuffer());
        }
    }
}
