package io.pocketbus.examples.manual;

import static io.pocketbus.test.PocketbusAssertions.assertThat;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.test.ForEntity;
import io.pocketbus.test.PocketbusTest;
import org.junit.jupiter.api.Test;

@PocketbusTest(queues = "orders")
class OrdersTest {
    @Test
    void anOrderIsQueued(Pocketbus bus, @ForEntity("orders") ServiceBusSender sender) {
        sender.sendMessage(ServiceBusMessage.of("one lamp"));

        assertThat(bus).queue("orders").hasBodies("one lamp").hasDeadLetterMessageCount(0);
    }
}
