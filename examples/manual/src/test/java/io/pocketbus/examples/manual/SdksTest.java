package io.pocketbus.examples.manual;

import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.amqp.AmqpRetryOptions;
import com.azure.core.amqp.exception.AmqpErrorCondition;
import com.azure.core.amqp.exception.AmqpException;
import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import com.azure.messaging.servicebus.ServiceBusMessage;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.test.Failure;
import io.pocketbus.test.Faults;
import io.pocketbus.test.Operation;
import io.pocketbus.test.PocketbusTest;
import org.junit.jupiter.api.Test;

/** The examples of docs/sdks.md. */
@PocketbusTest(queues = "orders")
class SdksTest {
    @Test
    void anSdkClientNeedsOnlyTheConnectionString() {
        try (Pocketbus bus = Pocketbus.create();
                AmqpEndpoint endpoint = AmqpEndpoint.start(bus)) {
            bus.admin().createQueue("orders");
            var sdk = new ServiceBusClientBuilder().connectionString(endpoint.connectionString());

            try (var sender = sdk.sender().queueName("orders").buildClient()) {
                sender.sendMessage(new ServiceBusMessage("one lamp"));
            }

            assertThat(bus).queue("orders").hasBodies("one lamp");
        }
    }

    @Test
    void faultsReachTheSdkUnderTheirOwnConditions(AmqpEndpoint endpoint, Faults faults) {
        var sdk = new ServiceBusClientBuilder()
                .connectionString(endpoint.connectionString())
                .retryOptions(new AmqpRetryOptions().setMaxRetries(0));
        try (var sender = sdk.sender().queueName("orders").buildClient()) {
            faults.failNext(1, Operation.SEND, Failure.SERVER_BUSY);
            assertFails(() -> sender.sendMessage(new ServiceBusMessage("a")), AmqpErrorCondition.SERVER_BUSY_ERROR);

            faults.failNext(1, Operation.SEND, Failure.TIMEOUT);
            assertFails(() -> sender.sendMessage(new ServiceBusMessage("a")), AmqpErrorCondition.TIMEOUT_ERROR);
        }
    }

    /** The SDK wraps a failure that it has given up retrying. */
    private static void assertFails(Runnable call, AmqpErrorCondition condition) {
        assertThatThrownBy(call::run)
                .rootCause()
                .isInstanceOfSatisfying(
                        AmqpException.class,
                        e -> assertThat(e.getErrorCondition()).isEqualTo(condition));
    }
}
