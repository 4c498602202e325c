package io.pocketbus.examples.orders;

import static io.pocketbus.test.PocketbusAssertions.assertThat;

import io.pocketbus.ProcessorOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.test.PocketbusTest;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@PocketbusTest(queues = "orders", dialect = Dialect.OBSERVED)
class RetryTest {
    @Test
    void anOrderThatIsNeverSettledIsDeadLettered(Pocketbus bus, ServiceBusClient client, VirtualTime time) {
        client.getQueueSender("orders").sendMessage(ServiceBusMessage.of("one lamp"));
        var options = ProcessorOptions.builder()
                .autoCompleteMessages(false)
                .onMessage(context -> {}); // The bug: it never calls context.complete().
        client.getQueueProcessor("orders", options.build()).start();

        time.advance(Duration.ofMinutes(10)); // Ten locks expire, without any waiting.

        var deadLetters = assertThat(bus).queue("orders").isEmpty().deadLetterQueue();
        deadLetters.hasBodies("one lamp").hasReasons("MaxDeliveryCountExceeded");
    }
}
