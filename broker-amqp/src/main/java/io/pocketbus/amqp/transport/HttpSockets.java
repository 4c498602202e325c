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

    /** How long a socket may keep its thread with no answer, while another waits for one. */
    private static final long CROWDED_PATIENCE_MILLIS = 1_000;

    private static final long CROWD_CHECK_MILLIS = 100;

    private final EventLoop loop;
    private final long patienceMillis;
    private final Server.HttpHandler handler;
    private final Set<Visit> open = new HashSet<>();
    private final ThreadPoolExecutor threads = new ThreadPoolExecutor(
            MAX_THREADS, MAX_THREADS, 5, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), HttpSockets::newThread);
    private boolean checkPlanned;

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
        planCrowdCheck();
    }

    void close() {
        List.copyOf(open).forEach(Visit::end);
        threads.shutdown();
    }

    private void planCrowdCheck() {
        if (!checkPlanned && open.size() > MAX_THREADS) {
            checkPlanned = true;
            loop.schedule(CROWD_CHECK_MILLIS, this::makeRoom);
        }
    }

    /** A socket that is kept alive holds its thread, so quiet ones give way to those that wait. */
    private void makeRoom() {
        checkPlanned = false;
        long quietSince = loop.millis() - CROWDED_PATIENCE_MILLIS;
        open.stream()
                .filter(visit -> visit.hasThread && visit.lastProgress <= quietSince)
                .limit(threads.getQueue().size())
                .toList()
                .forEach(Visit::end);
        planCrowdCheck();
    }

    private static Thread newThread(Runnable work) {
        Thread thread = new Thread(work, "pocketbus-http");
        thread.setDaemon(true);
        return thread;
    }

    private final class Visit implements Runnable {
        private final SocketChannel channel;
        private final byte[] firstBytes;
        private volatile long lastProgress = loop.millis();
        private volatile boolean hasThread;
        private EventLoop.@Nullable Timer watchdog;

        Visit(SocketChannel channel, byte[] firstBytes) {
            this.channel = channel;
            this.firstBytes = firstBytes;
        }

        @Override
        public void run() {
            lastProgress = loop.millis();
            hasThread = true;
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
            long left = lastProgress + patienceMillis - loop.millis();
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
                    lastProgress = loop.millis();
                }
            };
        }
    }
}
