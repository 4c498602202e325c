package io.pocketbus.amqp.proof;

import io.pocketbus.proof.concurrency.Chance;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Carries one connection to the endpoint, and may cut it: after any byte in either direction, and so mostly within a
 * frame, or in a silence. Neither side gets a goodbye; the endpoint sees the stream end, or a reset.
 */
final class Relay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final Socket toEndpoint;
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private volatile boolean cut;

    Relay(int port) throws IOException {
        toEndpoint = new Socket(InetAddress.getLoopbackAddress(), port);
        sockets.add(toEndpoint);
        start(() -> {
            try (Socket client = listener.accept()) {
                sockets.add(client);
                start(() -> carry(client, toEndpoint));
                carry(toEndpoint, client);
            } catch (IOException closedUnused) {
                // The client failed before it connected, and reports that itself.
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    /** Tells whether the relay is to blame for the connection's end. */
    boolean wasCut() {
        return cut;
    }

    void cut() throws IOException {
        cut = true;
        close();
    }

    @Override
    public synchronized void close() throws IOException {
        if (!toEndpoint.isClosed()) {
            toEndpoint.setSoLinger(Chance.oneIn(2), 0);
        }
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    private void carry(Socket from, Socket to) {
        long bytesToCut = Chance.oneIn(2) ? Long.MAX_VALUE : Chance.between(0, 1 << Chance.between(9, 17));
        byte[] buffer = new byte[16 * 1024];
        try (Relay relay = this) {
            try {
                to.setTcpNoDelay(true);
                from.setSoTimeout(Chance.oneIn(8) ? Chance.between(1, 100) : 0);
                for (int count; (count = from.getInputStream().read(buffer)) >= 0; bytesToCut -= count) {
                    // What the endpoint answers to the cut itself must not reach the client.
                    if (cut) {
                        return;
                    }
                    to.getOutputStream().write(buffer, 0, (int) Math.min(count, bytesToCut));
                    if (count >= bytesToCut) {
                        relay.cut();
                    }
                }
            } catch (SocketTimeoutException silence) {
                relay.cut();
            }
        } catch (IOException ended) {
            // One of the sockets has been closed, and now both are.
        }
    }

    private static void start(Runnable work) {
        Thread thread = new Thread(work, "soak-relay");
        thread.setDaemon(true);
        thread.start();
    }
}
