package io.pocketbus.spring;

import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.when;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.test.ForEntity;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

/** Spring keeps each context in its cache, with its listeners running. */
class SecondContextTest {
    private static final List<Pocketbus> SEEN = new CopyOnWriteArrayList<>();

    @Test
    void eachContextHasItsOwnNamespaceAndKeepsIt() {
        assertThat(Fixtures.run(Plain.class)).containsEntry("ships", Fixtures.PASSED);
        assertThat(Fixtures.run(Mocked.class)).containsEntry("ships", Fixtures.PASSED);
        assertThat(Fixtures.run(Plain.class)).containsEntry("ships", Fixtures.PASSED);

        assertThat(SEEN.get(0)).isNotSameAs(SEEN.get(1)).isSameAs(SEEN.get(2));
    }

    static class Plain extends OnTheShop {
        @Test
        void ships(Pocketbus bus, @ForEntity("orders") ServiceBusSender orders) {
            SEEN.add(bus);
            orders.sendMessage(ServiceBusMessage.of("lamp"));

            assertThat(bus).queue("shipments").hasBodies("lamp handled");
        }
    }

    static class Mocked extends OnTheShop {
        @MockitoBean
        Shop.Clerk mock;

        @Test
        void ships(Pocketbus bus, @ForEntity("orders") ServiceBusSender orders) {
            SEEN.add(bus);
            when(mock.handle("lamp")).thenReturn("mocked");
            orders.sendMessage(ServiceBusMessage.of("lamp"));

            assertThat(bus).queue("shipments").hasBodies("mocked");
        }
    }
}
