package io.pocketbus.examples.jms;

import static io.pocketbus.test.PocketbusAssertions.assertThat;

import io.pocketbus.core.Pocketbus;
import io.pocketbus.spring.AutoConfigurePocketbus;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jms.core.JmsTemplate;

@SpringBootTest
@AutoConfigurePocketbus(queues = {"orders", "shipments"})
class WarehouseTest {
    @Autowired
    JmsTemplate jms;

    @Test
    void anOrderIsShipped(Pocketbus bus) {
        jms.convertAndSend("orders", "lamp");

        assertThat(bus).queue("shipments").hasBodies("lamp");
    }

    @Test
    void anOrderThatKeepsFailingIsDeadLettered(Pocketbus bus) {
        jms.convertAndSend("orders", "unicorn");

        assertThat(bus).queue("orders").deadLetterQueue().hasReasons("MaxDeliveryCountExceeded");
    }
}
