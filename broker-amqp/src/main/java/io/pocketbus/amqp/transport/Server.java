package io.pocketbus.amqp.transport;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Listens, and gives each socket to AMQP or HTTP according to its first four bytes (WIRE-27). */
public final class Server {
    private static final int BACKLOG = 512;
    private static final long ACCEPT_PAUSE_MILLIS = 100;

    private final EventLoop loop;
    private final Limits limits;
    private final Function<FrameSocket, FrameHandler> amqp;
    private final HttpHandler httpHandler;
    private final List<ServerSocketChannel> listeners = new ArrayList<>();
    private final Set<Newcomer> newcomers = new LinkedHashSet<>();
    private final Set<FrameSocket> amqpSockets = new HashSet<>();
    private final Thread thread;
    private @Nullable HttpSockets httpSockets;

    /**
     * Starts to serve both protocols on each of the addresses.
     *
     * @throws UncheckedIOException if one of them cannot be listened on
     */
    public Server(
            List<InetSocketAddress> addresses,
            Limits limits,
            Function<FrameSocket, FrameHandler> amqp,
            HttpHandler http) {
        this.limits = limits;
        this.amqp = amqp;
        this.httpHandler = http;
        try {
            loop = new EventLoop();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot wait for sockets: " + e.getMessage() + ".", e);
        }
        thread = new Thread(() -> loop.run(this::closeSockets), "pocketbus-amqp");
        thread.setDaemon(true);
        addresses.forEach(this::listen);
        thread.start();
    }

    /** Returns the port of the address at that position. */
    public int port(int index) {
        return listeners.get(index).socket().getLocalPort();
    }

    /** Begins to close, without waiting. */
    public void stop() {
        loop.stop();
    }

    /** Closes every socket, and returns once the ports are free. */
    public void close() {
        stop();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void listen(InetSocketAddress address) {
        try {
            ServerSocketChannel listener = ServerSocketChannel.open();
            listeners.add(listener);
            listener.bind(address, BACKLOG);
            SelectionKey key = loop.register(listener, SelectionKey.OP_ACCEPT, () -> {});
            key.attach((Runnable) () -> accept(listener, key));
        } catch (IOException e) {
            listeners.forEach(Sockets::close);
            loop.close();
            throw new UncheckedIOException(
                    "Cannot listen on " + address.getHostString() + " port " + address.getPort() + ": " + e.getMessage()
                            + ". Choose another port, or 0 for any free one.",
                    e);
        }
    }

    private void accept(ServerSocketChannel listener, SelectionKey key) {
        try {
            SocketChannel channel = listener.accept();
            if (channel != null) {
                admit(channel);
            }
        } catch (IOException outOfDescriptors) {
            key.interestOps(0);
            loop.schedule(ACCEPT_PAUSE_MILLIS, () -> key.interestOps(SelectionKey.OP_ACCEPT));
        }
    }

    private void admit(SocketChannel channel) {
        int open = newcomers.size() + amqpSockets.size() + (httpSockets == null ? 0 : httpSockets.count());
        if (open >= limits.maxSockets()) {
            if (newcomers.isEmpty()) {
                Sockets.close(channel);
                return;
            }
            // Sockets that say nothing must not keep out one that will.
            newcomers.iterator().next().dismiss();
        }
        try {
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
            newcomers.add(new Newcomer(channel));
        } catch (IOException alreadyGone) {
            Sockets.close(channel);
        }
    }

    private void closeSockets() {
        listeners.forEach(Sockets::close);
        List.copyOf(newcomers).forEach(Newcomer::dismiss);
        for (FrameSocket socket : List.copyOf(amqpSockets)) {
            socket.abort("amqp:connection:forced", "The Pocketbus endpoint is closing.");
        }
        if (httpSockets != null) {
            httpSockets.close();
        }
    }

    /** Serves the HTTP requests of one socket, blocking. */
    public interface HttpHandler {
        /** Returns when the peer has no more to ask. */
        void serve(InputStream in, OutputStream out) throws IOException;
    }

    /** A socket that has not yet shown which protocol it speaks. */
    private final class Newcomer {
        private final ByteBuffer firstBytes = ByteBuffer.allocate(Integer.BYTES);
        private final SocketChannel channel;
        private final SelectionKey key;
        private final EventLoop.Timer deadline;

        Newcomer(SocketChannel channel) throws IOException {
            this.channel = channel;
            key = loop.register(channel, SelectionKey.OP_READ, this::read);
            deadline = loop.schedule(limits.patience().toMillis(), this::dismiss);
        }

        void dismiss() {
            forget();
            Sockets.close(channel);
        }

        private void read() {
            try {
                if (channel.read(firstBytes) < 0) {
                    dismiss();
                } else if (!firstBytes.hasRemaining()) {
                    handOver();
                }
            } catch (IOException lost) {
                dismiss();
            }
        }

        private void handOver() {
            forget();
            if (firstBytes.getInt(0) == FrameSocket.MAGIC) {
                FrameSocket socket = new FrameSocket(loop, key, amqpSockets::remove);
                amqpSockets.add(socket);
                socket.start(amqp);
                return;
            }
            key.cancel();
            if (httpSockets == null) {
                httpSockets = new HttpSockets(loop, limits, httpHandler);
            }
            httpSockets.serve(channel, firstBytes.array());
        }

        private void forget() {
            deadline.cancel();
            newcomers.remove(this);
        }
    }
}
