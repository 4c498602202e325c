package io.pocketbus.amqp.transport;

import java.net.SocketAddress;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongSupplier;
import org.slf4j.LoggerFactory;

/** Gives a client that fails at the handshake one line in the log. Clients retry, so a cause is named once a minute. */
final class HandshakeLog {
    private static final long WINDOW_MILLIS = 60_000;
    private static final int MOST_LINES_A_WINDOW = 30;
    private static final int LONGEST_CAUSE = 400;

    private final LongSupplier clock;
    private final Set<String> logged = new HashSet<>();
    private long windowStart;

    HandshakeLog(LongSupplier clock) {
        this.clock = clock;
    }

    void failed(SocketAddress client, String cause) {
        if (clock.getAsLong() - windowStart >= WINDOW_MILLIS) {
            windowStart = clock.getAsLong();
            logged.clear();
        }
        // A cause may quote what the peer sent.
        String line =
                cause.substring(0, Math.min(cause.length(), LONGEST_CAUSE)).replaceAll("[\\p{Cc}\\u2028\\u2029]", " ");
        if (logged.size() < MOST_LINES_A_WINDOW && logged.add(line)) {
            LoggerFactory.getLogger(HandshakeLog.class).warn("The client at {} could not connect: {}", client, line);
        }
    }
}
