package io.pocketbus.amqp.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import com.azure.messaging.servicebus.ServiceBusFailureReason;
import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.models.SubQueue;
import io.pocketbus.amqp.AmqpEndpoint;
import org.junit.jupiter.api.Test;

class KeyTest extends SdkFixture {
    @Override
    AmqpEndpoint.Builder configure(AmqpEndpoint.Builder builder) {
        return builder.key("tests", "right");
    }

    @Test
    void theEndpointsOwnConnectionStringSendsPeeksAndReceives() {
        var sender = sender("orders");
        var transaction = sender.createTransaction();
        sender.sendMessage(new ServiceBusMessage("a"), transaction);
        sender.commitTransaction(transaction);
        var receiver = receiver("orders");

        assertThat(receiver.peekMessage().getBody()).hasToString("a");
        receiver.deadLetter(receive(receiver));
        assertThat(receive(closing(receiving("orders")
                                .subQueue(SubQueue.DEAD_LETTER_QUEUE)
                                .buildClient()))
                        .getBody())
                .hasToString("a");
    }

    @Test
    void anotherKeyIsUnauthorized() {
        sdk = newConnection(endpoint.connectionString().replace("=right", "=wrong"));

        assertFails(
                ServiceBusFailureReason.UNAUTHORIZED, () -> sender("orders").sendMessage(new ServiceBusMessage("a")));
        assertThat(stored("orders")).isEmpty();
    }
}
