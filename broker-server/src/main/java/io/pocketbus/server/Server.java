package io.pocketbus.server;

import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.Pocketbus;

/**
 * A running server.
 *
 * @param announcement its connection string as it may be logged, that is without a secret key
 */
record Server(Pocketbus bus, AmqpEndpoint endpoint, String announcement) implements AutoCloseable {
    @Override
    public void close() {
        endpoint.close();
        bus.close();
    }
}
