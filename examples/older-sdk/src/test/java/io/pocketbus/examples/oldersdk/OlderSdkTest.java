package io.pocketbus.examples.oldersdk;

import static org.assertj.core.api.Assertions.assertThat;

import com.azure.core.amqp.AmqpTransportType;
import com.azure.core.util.CoreUtils;
import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.Pocketbus;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OlderSdkTest {
    @ParameterizedTest
    @EnumSource
    void itSendsPeeksRenewsAndCompletesOverTls(AmqpTransportType transport) {
        assertThat(CoreUtils.getProperties("azure-messaging-servicebus.properties")
                        .get("version"))
                .startsWith("7.13.");

        try (Pocketbus bus = Pocketbus.create();
                AmqpEndpoint endpoint = AmqpEndpoint.start(bus)) {
            bus.admin().createQueue("orders");
            endpoint.trustInThisJvm();
            var sdk = new ServiceBusClientBuilder()
                    .connectionString(endpoint.tlsConnectionString())
                    .customEndpointAddress("https://" + endpoint.fullyQualifiedNamespace())
                    .transportType(transport);

            try (var sender = sdk.sender().queueName("orders").buildClient();
                    var receiver = sdk.receiver().queueName("orders").buildClient()) {
                sender.sendMessage(new ServiceBusMessage("one lamp"));
                assertThat(receiver.peekMessage().getBody()).hasToString("one lamp");
                ServiceBusReceivedMessage received = receiver.receiveMessages(1, Duration.ofSeconds(30))
                        .iterator()
                        .next();
                receiver.renewMessageLock(received);
                receiver.complete(received);
            }

            assertThat(bus.admin().getQueueRuntimeProperties("orders").totalMessageCount())
                    .isZero();
        }
    }
}
