package io.pocketbus.examples.spring;

import static io.pocketbus.test.PocketbusAssertions.assertThat;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.spring.AutoConfigurePocketbus;
import io.pocketbus.test.ForEntity;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest
@AutoConfigurePocketbus(queues = {"orders", "shipments"})
class ShippingTest {
    @Test
    void anOrderIsShipped(Pocketbus bus, @ForEntity("orders") ServiceBusSender orders) {
        orders.sendMessage(ServiceBusMessage.of("lamp"));

        assertThat(bus).queue("shipments").hasSize(1);
        assertThat(bus).queue("orders").isEmpty();
    }

    @Test
    void aPreorderIsShippedOnItsDay(Pocketbus bus, VirtualTime time, @ForEntity("orders") ServiceBusSender orders) {
        LocalDate today = LocalDate.now(time.clock());
        orders.scheduleMessages(
                List.of(ServiceBusMessage.of("book")), time.now().plus(Duration.ofDays(30)));

        time.advance(Duration.ofDays(29));
        assertThat(bus).queue("shipments").isEmpty();

        time.advance(Duration.ofDays(1));
        assertThat(bus).queue("shipments").hasBodies("book by " + today.plusDays(32));
    }
}
