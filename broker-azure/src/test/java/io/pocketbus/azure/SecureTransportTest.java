package io.pocketbus.azure;

import static org.assertj.core.api.Assertions.assertThat;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import io.pocketbus.ClientOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.TransportType;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.amqp.AmqpEndpoint;
import java.time.OffsetDateTime;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Mono;

/** The clients as they would reach Azure: over TLS, on a bare socket or in a WebSocket. */
class SecureTransportTest extends LoopbackFixture {
    @BeforeEach
    void trust() {
        endpoint.trustInThisJvm();
    }

    @ParameterizedTest
    @EnumSource
    void aConnectionStringWorks(TransportType transport) {
        assertRoundTrip(ServiceBusClient.fromConnectionString(endpoint.tlsConnectionString(), over(transport)));
    }

    @ParameterizedTest
    @EnumSource
    void aTokenCredentialWorks(TransportType transport) {
        TokenCredential credential = request -> Mono.just(new AccessToken("named", OffsetDateTime.MAX.withYear(2200)));

        try (AmqpEndpoint forTokens =
                AmqpEndpoint.builder(bus).bearerToken("named").start()) {
            assertRoundTrip(
                    ServiceBusClient.fromCredential(forTokens.fullyQualifiedNamespace(), credential, over(transport)));
        }
    }

    @Test
    void administrationWorks() {
        try (var admin = ServiceBusAdministrationClient.fromConnectionString(endpoint.tlsConnectionString())) {
            admin.createTopic("events");
        }

        assertThat(bus.admin().topicExists("events")).isTrue();
    }

    private static ClientOptions over(TransportType transport) {
        return ClientOptions.builder().transportType(transport).build();
    }

    private void assertRoundTrip(ServiceBusClient client) {
        String body = "x".repeat(100_000);
        try (client) {
            client.getQueueSender("orders").sendMessage(ServiceBusMessage.of(body));
            ServiceBusReceiver receiver = client.getQueueReceiver("orders");
            ServiceBusReceivedMessage received = receiveOne(receiver);
            receiver.completeMessage(received);

            assertThat(received.bodyAsString()).isEqualTo(body);
        }
        assertThat(bus.admin().getQueueRuntimeProperties("orders").totalMessageCount())
                .isZero();
    }
}
