package io.pocketbus.server;

import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.Pocketbus;

/**
 * A running server.
 *
 * @param announcement its connection string as it may be logged, that is without a secret key
 * @param explorerNotice a line that says where the explorer is, or why it is off
 */
record Server(
        Pocketbus bus, AmqpEndpoint endpoint, ExplorerOptions explorer, String announcement, String explorerNotice)
        implements AutoCloseable {
    @Override
    public void close() {
        explorer.close();
        endpoint.close();
        bus.close();
    }
}
