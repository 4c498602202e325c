package io.pocketbus.examples.manual;

import static io.pocketbus.test.PocketbusAssertions.assertThat;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.test.PocketbusTest;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@PocketbusTest(queues = "orders", startingAt = "2030-01-01T09:00:00Z")
class LifeOfAMessageTest {
    @Test
    void aMessageReturnsUntilItIsCompleted(Pocketbus bus, ServiceBusClient client, VirtualTime time) {
        var order = ServiceBusMessage.builder().messageId("order-7").body("one lamp");
        client.getQueueSender("orders").sendMessage(order.build());
        var receiver = client.getQueueReceiver("orders");

        receiver.abandonMessage(receiver.receiveMessages().get(0)); // The work fails.
        receiver.receiveMessages(); // The work hangs...
        time.advance(Duration.ofMinutes(1)); // ...until the lock expires.
        receiver.completeMessage(receiver.receiveMessages().get(0)); // The work succeeds.

        System.out.println(bus.explain("order-7"));
        assertThat(bus).queue("orders").everCompleted().singleMessage().hasDeliveryCount(2);
    }
}
