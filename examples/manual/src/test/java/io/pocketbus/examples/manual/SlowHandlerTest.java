package io.pocketbus.examples.manual;

import static io.pocketbus.test.PocketbusAssertions.assertThat;

import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import com.azure.messaging.servicebus.ServiceBusMessage;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.test.PocketbusTest;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@PocketbusTest(queues = "orders")
class SlowHandlerTest {
    @Test
    void aSevenMinuteHandlerNeverGetsToComplete(ServiceBusClientBuilder sdk, VirtualTime time, Pocketbus bus) {
        try (var sender = sdk.sender().queueName("orders").buildClient();
                var processor = sdk.processor()
                        .queueName("orders")
                        .processMessage(context -> time.advance(Duration.ofMinutes(7)))
                        .processError(context -> {})
                        .buildProcessorClient()) {
            processor.start();
            sender.sendMessage(new ServiceBusMessage("one lamp"));

            // The SDK renews a lock for only five minutes. Ten deliveries and 70 minutes later:
            assertThat(bus).queue("orders").deadLetterQueue().hasReasons("MaxDeliveryCountExceeded");
        }
    }
}
