package io.pocketbus.amqp.transport;

import java.io.Closeable;
import java.io.IOException;

/** What every kind of socket needs. */
final class Sockets {
    private Sockets() {}

    static void close(Closeable socket) {
        try {
            socket.close();
        } catch (IOException ignored) {
            // The descriptor is freed either way, and there is nobody left to tell.
        }
    }
}
