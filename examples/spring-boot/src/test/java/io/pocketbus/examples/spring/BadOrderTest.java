package io.pocketbus.examples.spring;

import static io.pocketbus.test.PocketbusAssertions.assertThat;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.test.ForEntity;
import java.util.List;
import org.junit.jupiter.api.Test;

class BadOrderTest extends WarehouseTestBase {
    @Test
    void anOrderWithoutAnAddressIsDeadLettered(Pocketbus bus, @ForEntity("orders") ServiceBusSender orders) {
        orders.sendMessage(ServiceBusMessage.of("lamp"));

        assertThat(bus).queue("orders").deadLetterQueue().eventually(dead -> dead.hasReasons("NoAddress"));
        assertThat(bus).whenIdle().queue("shipments").isEmpty();
    }

    @Test
    void aBadOrderDoesNotHoldUpTheNext(Pocketbus bus, @ForEntity("orders") ServiceBusSender orders) {
        orders.sendMessages(List.of(ServiceBusMessage.of("lamp"), order("desk", "Pune")));

        assertThat(bus).queue("shipments").eventually(shipments -> shipments.hasBodies("desk to Pune"));
        assertThat(bus).whenIdle().queue("orders").hasDeadLetterMessageCount(1);
    }
}
