package io.pocketbus.amqp.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.amqp.AmqpTransportType;
import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import com.azure.messaging.servicebus.administration.ServiceBusAdministrationClientBuilder;
import com.azure.messaging.servicebus.administration.models.CreateQueueOptions;
import com.azure.messaging.servicebus.administration.models.QueueProperties;
import io.pocketbus.admin.AuthorizationRule;
import io.pocketbus.admin.AuthorizationRule.Right;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.amqp.auth.Tokens;
import io.pocketbus.core.Pocketbus;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Mono;

/** Microsoft's SDK as production code uses it, with nothing changed but its address and what it trusts. */
class SecureClientsTest {
    private static final TokenCredential CREDENTIAL =
            request -> Mono.just(new AccessToken("made-up", OffsetDateTime.MAX.withYear(2200)));

    private final Pocketbus bus = Pocketbus.create();
    private final AmqpEndpoint endpoint = AmqpEndpoint.start(bus);

    @BeforeEach
    void trust() {
        endpoint.trustInThisJvm();
        bus.admin().createQueue("orders");
    }

    @AfterEach
    void close() {
        bus.close();
    }

    @ParameterizedTest
    @EnumSource
    void aNamespaceAndATokenCredentialWork(AmqpTransportType transport) {
        assertRoundTrip(new ServiceBusClientBuilder()
                .credential("shop.servicebus.windows.net", CREDENTIAL)
                .customEndpointAddress("https://" + endpoint.fullyQualifiedNamespace())
                .transportType(transport));
    }

    @ParameterizedTest
    @EnumSource
    void theTlsConnectionStringWorks(AmqpTransportType transport) {
        assertRoundTrip(new ServiceBusClientBuilder()
                .connectionString(endpoint.tlsConnectionString())
                .transportType(transport));
    }

    @Test
    void theAdministrationClientNeedsNoPolicy() {
        var admin = new ServiceBusAdministrationClientBuilder()
                .credential(endpoint.fullyQualifiedNamespace(), CREDENTIAL)
                .buildClient();

        admin.createQueue("intake", new CreateQueueOptions().setForwardTo("orders"));

        assertThat(bus.admin().getQueue("intake").options().forwardTo()).isEqualTo("orders");
        assertThat(admin.listQueues()).extracting(QueueProperties::getName).containsExactly("intake", "orders");
    }

    @Test
    void theKeyOfAnEntitysOwnRuleHasOnlyItsRights() {
        var rule = new AuthorizationRule("writer", Tokens.KEY, null, Set.of(Right.SEND));
        bus.admin().updateQueue("orders", options -> options.authorizationRules(List.of(rule)));
        var sdk = new ServiceBusClientBuilder()
                .connectionString("Endpoint=sb://" + endpoint.fullyQualifiedNamespace()
                        + ";SharedAccessKeyName=writer;SharedAccessKey=" + Tokens.KEY);

        try (var sender = sdk.sender().queueName("orders").buildClient();
                var receiver = sdk.receiver().queueName("orders").buildClient()) {
            sender.sendMessage(new ServiceBusMessage("one lamp"));

            assertThatThrownBy(receiver::peekMessage).hasMessageContaining("'Listen' claim(s) are required");
        }
    }

    private void assertRoundTrip(ServiceBusClientBuilder sdk) {
        byte[] body = new byte[200_000];
        new Random(1).nextBytes(body);
        try (var sender = sdk.sender().queueName("orders").buildClient();
                var receiver = sdk.receiver().queueName("orders").buildClient()) {
            sender.sendMessage(new ServiceBusMessage(body));
            ServiceBusReceivedMessage received = receiver.receiveMessages(1, Duration.ofSeconds(30))
                    .iterator()
                    .next();
            receiver.complete(received);

            assertThat(received.getBody().toBytes()).isEqualTo(body);
        }
        assertThat(bus.admin().getQueueRuntimeProperties("orders").totalMessageCount())
                .isZero();
    }
}
