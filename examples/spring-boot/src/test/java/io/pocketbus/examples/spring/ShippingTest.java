package io.pocketbus.examples.spring;

import static io.pocketbus.test.PocketbusAssertions.assertThat;

import io.pocketbus.ServiceBusSender;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.test.ForEntity;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ShippingTest extends WarehouseTestBase {
    @Test
    void anOrderIsShipped(Pocketbus bus, @ForEntity("orders") ServiceBusSender orders) {
        orders.sendMessage(order("lamp", "Oslo"));

        assertThat(bus).queue("shipments").eventually(shipments -> shipments.hasBodies("lamp to Oslo"));
        assertThat(bus).whenIdle().queue("orders").isEmpty();
    }

    @Test
    void aPreorderIsShippedOnItsDay(Pocketbus bus, VirtualTime time, @ForEntity("orders") ServiceBusSender orders) {
        orders.scheduleMessages(List.of(order("book", "Lima")), time.now().plus(Duration.ofDays(30)));

        time.advance(Duration.ofDays(29));
        assertThat(bus).whenIdle().queue("shipments").isEmpty();

        time.advance(Duration.ofDays(1));
        assertThat(bus).queue("shipments").eventually(shipments -> shipments.hasBodies("book to Lima"));
    }
}
