package io.pocketbus.amqp.transport;

import io.pocketbus.shaded.netty.bootstrap.ServerBootstrap;
import io.pocketbus.shaded.netty.channel.Channel;
import io.pocketbus.shaded.netty.channel.ChannelFuture;
import io.pocketbus.shaded.netty.channel.ChannelInitializer;
import io.pocketbus.shaded.netty.channel.ChannelOption;
import io.pocketbus.shaded.netty.channel.socket.nio.NioServerSocketChannel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Listens, and serves every protocol on every port, from one I/O thread and a few threads for HTTP handlers. */
public final class Server {
    private static final int BACKLOG = 512;
    /** A handler may need many times the size of its request or answer, so a small heap runs fewer at once. */
    private static final int HTTP_THREADS =
            (int) Math.max(2, Math.min(8, Runtime.getRuntime().maxMemory() / (64 << 20)));

    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final ThreadPoolExecutor workers = new ThreadPoolExecutor(
            HTTP_THREADS,
            HTTP_THREADS,
            5,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Server::newWorker,
            (cleanUp, closedPool) -> cleanUp.run());
    private final EventLoop loop = new EventLoop(this::onEnd);
    private final PeerSockets peers;
    private final List<Integer> ports;
    private volatile boolean stopping;

    /**
     * Starts to serve on each of the addresses.
     *
     * @throws UncheckedIOException if one of them cannot be listened on
     */
    public Server(List<InetSocketAddress> addresses, Limits limits, Services services) {
        workers.allowCoreThreadTimeOut(true);
        peers = new PeerSockets(loop, limits);
        ServerBootstrap bootstrap = new ServerBootstrap()
                .group(loop.netty())
                .channelFactory(NioServerSocketChannel::new)
                .option(ChannelOption.SO_BACKLOG, BACKLOG)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        peers.admit(channel)
                                .ifPresent(peer -> channel.pipeline()
                                        .addLast(new ProtocolDetector(peer, services, workers), peer));
                    }
                });
        ports = addresses.stream().map(address -> listen(bootstrap, address)).toList();
    }

    /** Returns the ports, in the order of the addresses. */
    public List<Integer> ports() {
        return ports;
    }

    /** Completes when the server has closed, and fails if nobody asked it to. */
    public CompletionStage<Void> ended() {
        return ended.minimalCompletionStage();
    }

    /** Begins to close, without waiting. */
    public void stop() {
        stopping = true;
        loop.execute(() -> {
            peers.closeAll();
            loop.stop();
        });
    }

    /** Closes every socket, and returns once the ports are free. */
    public void close() {
        stop();
        try {
            loop.awaitEnd();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private int listen(ServerBootstrap bootstrap, InetSocketAddress address) {
        ChannelFuture bound = bootstrap.bind(address).awaitUninterruptibly();
        if (!bound.isSuccess()) {
            close();
            throw new UncheckedIOException(
                    "Cannot listen on " + address.getHostString() + " port " + address.getPort() + ": "
                            + bound.cause().getMessage() + ". Choose another port, or 0 for any free one.",
                    bound.cause() instanceof IOException cause ? cause : new IOException(bound.cause()));
        }
        // A server that has lost a port must not seem to be alive.
        var unused = bound.channel().closeFuture().addListener(closed -> loop.stop());
        return ((InetSocketAddress) bound.channel().localAddress()).getPort();
    }

    private void onEnd() {
        workers.shutdown();
        if (stopping) {
            ended.complete(null);
        } else {
            ended.completeExceptionally(new IllegalStateException("The endpoint's I/O thread has failed."));
        }
    }

    private static Thread newWorker(Runnable work) {
        Thread thread = new Thread(work, "pocketbus-http");
        thread.setDaemon(true);
        return thread;
    }
}
