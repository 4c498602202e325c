package io.pocketbus.core.jms;

import io.pocketbus.ServiceBusException;

/** Another open connection has the client id (JMS-3). */
public final class ClientIdInUseException extends ServiceBusException {
    private static final long serialVersionUID = 1L;

    ClientIdInUseException(String clientId) {
        super(
                "Another connection has the client id '" + clientId
                        + "'. Close it, or give each connection its own id. Dialect.OBSERVED lets connections share one, as Spring's topic-client-id needs.",
                null,
                "amqp:invalid-field",
                false);
    }
}
