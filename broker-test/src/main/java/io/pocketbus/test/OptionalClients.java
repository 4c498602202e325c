package io.pocketbus.test;

import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.test.sdk.JmsClients;
import io.pocketbus.test.sdk.SdkClients;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A namespace's endpoint, and the clients that need it. Their libraries are optional, so this loads only when asked. */
final class OptionalClients implements AutoCloseable {
    private final Pocketbus bus;
    private final AmqpEndpoint endpoint;
    private @Nullable JmsClients jms;

    OptionalClients(Pocketbus bus) {
        this.bus = bus;
        endpoint = AmqpEndpoint.start(bus);
    }

    String connectionString() {
        return endpoint.connectionString();
    }

    String hostAndPort() {
        return endpoint.fullyQualifiedNamespace();
    }

    Object provide(Class<?> type) {
        return switch (type.getName()) {
            case Types.ENDPOINT -> endpoint;
            case Types.JMS -> connectionFactory();
            case Types.BUILDER -> SdkClients.builder(connectionString());
            case Types.ADMINISTRATION ->
                SdkClients.administration(connectionString(), endpoint.port()).buildClient();
            case Types.ASYNC_ADMINISTRATION ->
                SdkClients.administration(connectionString(), endpoint.port()).buildAsyncClient();
            default -> throw new IllegalArgumentException(type.getName() + " is not one of " + Types.ALL + ".");
        };
    }

    private synchronized Object connectionFactory() {
        try {
            if (jms == null) {
                jms = new JmsClients(bus);
            }
            return jms.connectionFactory(endpoint.port());
        } catch (NoClassDefFoundError e) {
            throw new IllegalStateException(
                    "A JMS ConnectionFactory needs the dependency com.azure:azure-servicebus-jms"
                            + " or org.apache.qpid:qpid-jms-client.",
                    e);
        }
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
        static final String JMS = "jakarta.jms.ConnectionFactory";
        static final Set<String> ALL = Set.of(ENDPOINT, JMS, BUILDER, ADMINISTRATION, ASYNC_ADMINISTRATION);

        private Types() {}
    }
}
