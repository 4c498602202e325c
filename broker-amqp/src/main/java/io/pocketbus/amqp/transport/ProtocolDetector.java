package io.pocketbus.amqp.transport;

import io.pocketbus.shaded.netty.buffer.ByteBuf;
import io.pocketbus.shaded.netty.channel.ChannelHandlerContext;
import io.pocketbus.shaded.netty.handler.codec.ByteToMessageDecoder;
import io.pocketbus.shaded.netty.handler.ssl.SslHandler;
import io.pocketbus.shaded.netty.handler.ssl.SslHandshakeCompletionEvent;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;

/**
 * Tells from a socket's first bytes whether it speaks TLS, AMQP or HTTP, puts that protocol in its own place, and looks
 * again inside TLS. Each protocol's classes load only when a client first speaks it.
 */
final class ProtocolDetector extends ByteToMessageDecoder {
    private static final byte TLS_HANDSHAKE = 0x16;
    private static final String TRUST = "Have it trust endpoint.certificatePem(), or the pocketbus.pem in the server's"
            + " --certificate-dir, and connect by a name that the certificate has.";

    private final PeerSocket peer;
    private final Services services;
    private final Executor workers;

    ProtocolDetector(PeerSocket peer, Services services, Executor workers) {
        this.peer = peer;
        this.services = services;
        this.workers = workers;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        if (in.readableBytes() < Integer.BYTES || peer.isClosed()) {
            return;
        }
        if (in.getByte(in.readerIndex()) == TLS_HANDSHAKE && !peer.isSecure()) {
            startTls(context);
        } else if (in.getInt(in.readerIndex()) == FrameSocket.MAGIC) {
            startAmqp(context);
        } else {
            HttpSocket.install(context, peer, services, workers);
        }
        // What has been read goes on to the handlers that now follow.
        if (!peer.isClosed()) {
            context.pipeline().remove(this);
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) throws Exception {
        if (peer.isSecure()
                && event instanceof SslHandshakeCompletionEvent handshake
                && handshake.cause() instanceof SSLException failure
                && !peer.isClosed()) {
            String reason = String.valueOf(failure.getMessage());
            // OpenSSL's alert about a certificate reaches the JDK as a record that it cannot decrypt.
            boolean aboutVersion = reason.contains("protocol") || reason.contains("cipher suite");
            String remedy = aboutVersion ? "It needs TLS 1.2 or 1.3." : "It probably refused the certificate. " + TRUST;
            peer.refuse("its TLS handshake failed (" + reason + "). " + remedy);
        }
        super.userEventTriggered(context, event);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) throws Exception {
        noteEarlyExit();
        super.channelInactive(context);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        noteEarlyExit();
        context.fireExceptionCaught(failure);
    }

    /** Some clients hang up on a certificate that they do not trust, and send no alert. */
    private void noteEarlyExit() {
        if (peer.isSecure() && !peer.isClosed()) {
            peer.handshakeFailed("it began TLS and hung up, probably because it refused the certificate. " + TRUST);
        }
    }

    private void startTls(ChannelHandlerContext context) {
        Supplier<SSLContext> tls = services.tls();
        if (tls == null) {
            peer.refuse("it began TLS, but this port serves only plain HTTP. Use http://.");
            return;
        }
        SSLEngine engine = tls.get().createSSLEngine();
        engine.setUseClientMode(false);
        UnfinishedInput unfinished = new UnfinishedInput(peer);
        SslHandler encryption = new SslHandler(engine) {
            @Override
            public void channelRead(ChannelHandlerContext place, Object bytes) throws Exception {
                super.channelRead(place, bytes);
                unfinished.isNow(internalBuffer());
            }
        };
        // Otherwise the buffer of a busy peer grows to a megabyte.
        encryption.setDiscardAfterReads(1);
        // The peer's own deadline covers the handshake.
        encryption.setHandshakeTimeoutMillis(0);
        // Writes that it merged would all complete with the last, and we could not tell which messages have left.
        encryption.setWrapDataSize(0);
        peer.markSecure();
        context.pipeline()
                .addAfter(context.name(), "inside tls", new ProtocolDetector(peer, services, workers))
                .addAfter(context.name(), "tls", encryption);
    }

    private void startAmqp(ChannelHandlerContext context) {
        Services.Amqp amqp = services.amqp();
        if (amqp == null) {
            peer.refuse("it spoke AMQP, but this port serves only HTTP. Use the port of the connection string.");
        } else if (!peer.isSecure() && !amqp.allowsPlainText()) {
            peer.refuse("it spoke AMQP without TLS. Take UseDevelopmentEmulator out of its connection string, or start"
                    + " the server with --allow-plain-text, or the endpoint with allowPlainText().");
        } else {
            context.pipeline().addAfter(context.name(), "amqp", new FrameSocket(peer, amqp.connect()).inPipeline());
        }
    }
}
