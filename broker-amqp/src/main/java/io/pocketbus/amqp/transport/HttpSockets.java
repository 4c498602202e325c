package io.pocketbus.amqp.transport;

import java.io.ByteArrayInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Serves HTTP sockets on a bounded number of threads, which start when they are first needed. */
final class HttpSockets {
    private static final int MAX_THREADS = 64;

    private final EventLoop loop;
    private final long patienceMillis;
    private final Server.HttpHandler handler;
    private final Set<Visit> open = new HashSet<>();
    private final ThreadPoolExecutor threads = new ThreadPoolExecutor(
            MAX_THREADS, MAX_THREADS, 5, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), HttpSockets::newThread);

    HttpSockets(EventLoop loop, Limits limits, Server.HttpHandler handler) {
        this.loop = loop;
        this.patienceMillis = limits.patience().toMillis();
        this.handler = handler;
        threads.allowCoreThreadTimeOut(true);
    }

    int count() {
        return open.size();
    }

    /** Takes over a socket, of which the given bytes have been read. */
    void serve(SocketChannel channel, byte[] firstBytes) {
        Visit visit = new Visit(channel, firstBytes);
        open.add(visit);
        visit.watch();
        threads.execute(visit);
    }

    void close() {
        List.copyOf(open).forEach(Visit::end);
        threads.shutdown();
    }

    private static Thread newThread(Runnable work) {
        Thread thread = new Thread(work, "pocketbus-http");
        thread.setDaemon(true);
        return thread;
    }

    private final class Visit implements Runnable {
        private final SocketChannel channel;
        private final byte[] firstBytes;
        private volatile long lastAnswer = loop.millis();
        private EventLoop.@Nullable Timer watchdog;

        Visit(SocketChannel channel, byte[] firstBytes) {
            this.channel = channel;
            this.firstBytes = firstBytes;
        }

        @Override
        public void run() {
            try {
                channel.configureBlocking(true);
                Socket socket = channel.socket();
                socket.setSoTimeout((int) patienceMillis);
                handler.serve(
                        new SequenceInputStream(new ByteArrayInputStream(firstBytes), socket.getInputStream()),
                        notingAnswers(socket.getOutputStream()));
            } catch (IOException ignored) {
                // The peer left or fell silent, which ends this socket and nothing else.
            } finally {
                loop.execute(this::end);
            }
        }

        /** A read time-out alone would let a peer keep its thread by sending slowly, or by not reading. */
        void watch() {
            long left = lastAnswer + patienceMillis - loop.millis();
            if (left > 0) {
                watchdog = loop.schedule(left, this::watch);
            } else {
                threads.remove(this);
                end();
            }
        }

        void end() {
            if (watchdog != null) {
                watchdog.cancel();
            }
            open.remove(this);
            Sockets.close(channel);
        }

        private OutputStream notingAnswers(OutputStream socket) {
            return new FilterOutputStream(socket) {
                @Override
                public void write(byte[] bytes, int offset, int length) throws IOException {
                    out.write(bytes, offset, length);
                    lastAnswer = loop.millis();
                }
            };
        }
    }
}
