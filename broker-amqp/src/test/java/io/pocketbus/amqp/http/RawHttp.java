package io.pocketbus.amqp.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;

/** Sends bytes as they are, for the requests that no HTTP client would make. */
public final class RawHttp {
    private RawHttp() {}

    /** Sends the requests, ends its output, and returns all that comes back. */
    public static String exchange(int port, byte[] requests) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout(20_000);
            socket.getOutputStream().write(requests);
            socket.shutdownOutput();
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    public static String exchange(int port, String requests) throws IOException {
        return exchange(port, requests.getBytes(UTF_8));
    }
}
