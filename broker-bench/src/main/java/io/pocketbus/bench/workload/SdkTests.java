package io.pocketbus.bench.workload;

import static io.pocketbus.test.PocketbusAssertions.assertThat;

import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.ServiceBusProcessorClient;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.test.Failure;
import io.pocketbus.test.Faults;
import io.pocketbus.test.Operation;
import io.pocketbus.test.PocketbusTest;
import io.pocketbus.test.WithQueue;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Tests on Microsoft's SDK, each with a new namespace, endpoint and connection. */
@PocketbusTest(queues = "orders")
@WithQueue(name = "steps", requiresSession = true)
public final class SdkTests {
    private final Pocketbus bus;
    private final VirtualTime time;
    private final ServiceBusClientBuilder sdk;

    SdkTests(Pocketbus bus, VirtualTime time, ServiceBusClientBuilder sdk) {
        this.bus = bus;
        this.time = time;
        this.sdk = sdk;
    }

    @Test
    void sendAndReceive() {
        try (var sender = sdk.sender().queueName("orders").buildClient();
                var receiver = sdk.receiver().queueName("orders").buildClient()) {
            sender.sendMessage(new ServiceBusMessage("one lamp"));
            receiver.receiveMessages(1).forEach(receiver::complete);
            assertThat(bus).queue("orders").everCompleted().hasBodies("one lamp");
        }
    }

    @Test
    void lockExpiry() {
        try (var sender = sdk.sender().queueName("orders").buildClient();
                var processor = started(sdk.processor()
                        .queueName("orders")
                        .disableAutoComplete()
                        .processMessage(context -> {})
                        .processError(context -> {})
                        .buildProcessorClient())) {
            sender.sendMessage(new ServiceBusMessage("one lamp"));
            time.advance(Duration.ofMinutes(10));
            assertThat(bus).queue("orders").deadLetterQueue().hasReasons("MaxDeliveryCountExceeded");
        }
    }

    @Test
    void renewal() {
        try (var sender = sdk.sender().queueName("orders").buildClient();
                var processor = started(sdk.processor()
                        .queueName("orders")
                        .processMessage(context -> time.advance(Duration.ofSeconds(90)))
                        .processError(context -> {})
                        .buildProcessorClient())) {
            sender.sendMessage(new ServiceBusMessage("one lamp"));
            assertThat(bus).queue("orders").everCompleted().singleMessage().hasDeliveryCount(0);
        }
    }

    @Test
    void backOff() {
        try (var sender = sdk.sender().queueName("orders").buildClient()) {
            Faults.of(bus).failNext(2, Operation.SEND, Failure.SERVER_BUSY);
            sender.sendMessage(new ServiceBusMessage("one lamp"));
            assertThat(bus).queue("orders").hasBodies("one lamp");
        }
    }

    @Test
    void sessions() {
        try (var sender = sdk.sender().queueName("steps").buildClient();
                var processor = started(sdk.sessionProcessor()
                        .queueName("steps")
                        .processMessage(context -> {})
                        .processError(context -> {})
                        .buildProcessorClient())) {
            for (String session : List.of("a", "b", "c")) {
                sender.sendMessage(new ServiceBusMessage(session).setSessionId(session));
            }
            time.advance(Duration.ofMinutes(3));
            assertThat(bus).queue("steps").everCompleted().hasBodies("a", "b", "c");
        }
    }

    private static ServiceBusProcessorClient started(ServiceBusProcessorClient processor) {
        processor.start();
        return processor;
    }
}
