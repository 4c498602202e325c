package io.pocketbus.examples.spring;

import static io.pocketbus.test.PocketbusAssertions.assertThat;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.spring.AutoConfigurePocketbus;
import io.pocketbus.test.ForEntity;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;

/** Declares the same namespace as {@link ShippingTest}, and so shares its cached context. */
@SpringBootTest
@AutoConfigurePocketbus(queues = {"orders", "shipments"})
class BulkOrderTest {
    @Test
    void everyOrderOfABatchIsShipped(Pocketbus bus, @ForEntity("orders") ServiceBusSender orders) {
        orders.sendMessages(Collections.nCopies(20, ServiceBusMessage.of("lamp")));

        assertThat(bus).queue("shipments").hasSize(20);
    }
}
