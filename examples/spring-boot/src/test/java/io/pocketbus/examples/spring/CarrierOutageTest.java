package io.pocketbus.examples.spring;

import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.mockito.Mockito.when;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.spring.AutoConfigurePocketbus;
import io.pocketbus.test.ForEntity;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

/** The mock makes Spring start a second context. It has its own namespace, so the first cannot take its orders. */
@SpringBootTest
@AutoConfigurePocketbus(queues = {"orders", "shipments"})
class CarrierOutageTest {
    @MockitoBean
    Carrier carrier;

    @Test
    void anOrderIsTriedAgain(Pocketbus bus, @ForEntity("orders") ServiceBusSender orders) {
        when(carrier.arrival())
                .thenThrow(new IllegalStateException("The carrier is down."))
                .thenReturn(LocalDate.of(2030, 1, 3));

        orders.sendMessage(ServiceBusMessage.of("lamp"));

        assertThat(bus).queue("shipments").hasBodies("lamp by 2030-01-03");
        assertThat(bus).hasNoDeadLetters();
    }
}
