package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.behaviour.Proves;
import io.pocketbus.spi.Connection;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.Settlement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A selector's cursor must never make it miss a message, in whatever order messages arrive, leave and come back. */
class SelectingReceiverTest {
    private static final EntityPath ORDERS = EntityPath.parse("orders");

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Proves("JMS-14")
    void aSelectorGetsWhatAScanOfTheWholeQueueWouldFind(boolean partitioned) {
        Random random = new Random(18);
        try (Pocketbus bus = Pocketbus.builder()
                .time(VirtualTime.startingAt(Instant.parse("2020-01-01T00:00:00Z")))
                .build()) {
            bus.admin()
                    .createQueue(
                            "orders",
                            QueueOptions.builder()
                                    .enablePartitioning(partitioned)
                                    .maxDeliveryCount(1_000)
                                    .build());
            ServiceBusSender sender = bus.client().getQueueSender("orders");
            Connection connection = Adapters.connect(bus);
            ReceiverLink plain = connection.openReceiver(ORDERS, ServiceBusReceiveMode.PEEK_LOCK);
            List<ReceiverLink> selecting = List.of(selecting(connection, 0), selecting(connection, 1));
            List<Delivery> held = new ArrayList<>();

            for (int step = 0; step < 3_000; step++) {
                int kind = random.nextInt(3);
                switch (random.nextInt(6)) {
                    case 0, 1 ->
                        sender.sendMessage(ServiceBusMessage.builder()
                                .applicationProperties(Map.of("kind", kind))
                                .build());
                    case 2 -> held.addAll(plain.poll(1).join());
                    case 3 -> {
                        List<Long> expected = firstAvailable(bus, kind % 2);
                        List<Delivery> got = selecting.get(kind % 2).poll(2).join();
                        assertThat(got)
                                .extracting(Delivery::sequenceNumber)
                                .as("step %d", step)
                                .isEqualTo(expected);
                        held.addAll(got);
                    }
                    default -> {
                        if (!held.isEmpty()) {
                            Settlement how = kind == 0
                                    ? Settlement.of(Settlement.Outcome.ABANDON, Map.of("kind", random.nextInt(3)))
                                    : Settlement.COMPLETE;
                            plain.settle(held.remove(random.nextInt(held.size())), how, null)
                                    .join();
                        }
                    }
                }
            }
            bus.reset();
        }
    }

    private static ReceiverLink selecting(Connection connection, int kind) {
        return connection.openSelectingReceiver(ORDERS, ServiceBusReceiveMode.PEEK_LOCK, "kind = " + kind);
    }

    private static List<Long> firstAvailable(Pocketbus bus, int kind) {
        return bus.inspect("orders").stream()
                .filter(held -> held.lockedUntil() == null
                        && held.message().applicationProperties().get("kind").equals(kind))
                .map(HeldMessage::sequenceNumber)
                .sorted()
                .limit(2)
                .toList();
    }
}
