package io.pocketbus.test;

import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.test.sdk.SdkClients;
import java.util.Set;

/** A namespace's endpoint, and the clients that need it. Their libraries are optional, so this loads only when asked. */
final class OptionalClients implements AutoCloseable {
    private final AmqpEndpoint endpoint;

    OptionalClients(Pocketbus bus) {
        endpoint = AmqpEndpoint.start(bus);
    }

    String connectionString() {
        return endpoint.connectionString();
    }

    Object provide(Class<?> type) {
        return switch (type.getName()) {
            case Types.ENDPOINT -> endpoint;
            case Types.BUILDER -> SdkClients.builder(connectionString());
            case Types.ADMINISTRATION ->
                SdkClients.administration(connectionString(), endpoint.port()).buildClient();
            case Types.ASYNC_ADMINISTRATION ->
                SdkClients.administration(connectionString(), endpoint.port()).buildAsyncClient();
            default -> throw new IllegalArgumentException(type.getName() + " is not one of " + Types.ALL + ".");
        };
    }

    @Override
    public void close() {
        endpoint.close();
    }

    /** The types that can be provided, by name. */
    static final class Types {
        static final String ENDPOINT = "io.pocketbus.amqp.AmqpEndpoint";
        static final String BUILDER = "com.azure.messaging.servicebus.ServiceBusClientBuilder";
        static final String ADMINISTRATION =
                "com.azure.messaging.servicebus.administration.ServiceBusAdministrationClient";
        static final String ASYNC_ADMINISTRATION =
                "com.azure.messaging.servicebus.administration.ServiceBusAdministrationAsyncClient";
        static final Set<String> ALL = Set.of(ENDPOINT, BUILDER, ADMINISTRATION, ASYNC_ADMINISTRATION);

        private Types() {}
    }
}
