package io.pocketbus.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ClientOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusServerBusyException;
import io.pocketbus.admin.QueueRuntimeProperties;
import io.pocketbus.test.Failure;
import io.pocketbus.test.Faults;
import io.pocketbus.test.Operation;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The SDK does not retry the calls that it makes by request and response, so this module does. */
class ThrottlingTest extends LoopbackFixture {
    private final Faults faults = Faults.of(bus);
    private final Instant tomorrow = Instant.now().plus(Duration.ofDays(1));
    private final ServiceBusClient client = ServiceBusClient.fromConnectionString(
            endpoint.connectionString(),
            ClientOptions.builder()
                    .retryTotal(2)
                    .retryBackoffFactor(Duration.ofMillis(5))
                    .build());

    @AfterEach
    void closeClient() {
        client.close();
    }

    @Test
    void schedulingAndCancellingAreRetried() {
        var sender = client.getQueueSender("orders");

        faults.failNext(2, Operation.SEND, Failure.SERVER_BUSY);
        List<Long> numbers = sender.scheduleMessages(List.of(ServiceBusMessage.of("a")), tomorrow);
        assertThat(counts().scheduledMessageCount()).isEqualTo(1);

        faults.failNext(2, Operation.CANCEL_SCHEDULED, Failure.SERVER_BUSY);
        sender.cancelScheduledMessages(numbers);
        assertThat(counts().scheduledMessageCount()).isZero();
        assertThat(faults.injected()).hasSize(4);
    }

    @Test
    void fetchingADeferredMessageAndDeadLetteringAreRetried() {
        var receiver = client.getQueueReceiver("orders");
        client.getQueueSender("orders").sendMessages(List.of(ServiceBusMessage.of("a"), ServiceBusMessage.of("b")));
        var deferred = receiveOne(receiver);
        receiver.deferMessage(deferred);
        var bad = receiveOne(receiver);

        faults.failNext(2, Operation.RECEIVE, Failure.SERVER_BUSY);
        assertThat(receiver.receiveDeferredMessages(List.of(deferred.sequenceNumber())))
                .hasSize(1);

        faults.failNext(2, Operation.DEAD_LETTER, Failure.SERVER_BUSY);
        receiver.deadLetterMessage(bad);
        assertThat(counts().deadLetterMessageCount()).isEqualTo(1);
        assertThat(faults.injected()).hasSize(4);
    }

    @Test
    void theFailureIsThrownOnceTheRetriesAreUsedUp() {
        var sender = client.getQueueSender("orders");
        faults.failNext(3, Operation.SEND, Failure.SERVER_BUSY);

        assertThatThrownBy(() -> sender.scheduleMessages(List.of(ServiceBusMessage.of("a")), tomorrow))
                .isInstanceOf(ServiceBusServerBusyException.class);
    }

    private QueueRuntimeProperties counts() {
        return bus.admin().getQueueRuntimeProperties("orders");
    }
}
