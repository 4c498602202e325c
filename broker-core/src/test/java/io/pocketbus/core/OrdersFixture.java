package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.QueueRuntimeProperties;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A namespace on virtual time with the queue {@code orders}, whose locks last a minute. */
abstract class OrdersFixture {
    static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    static final Duration MINUTE = Duration.ofMinutes(1);
    static final Duration HOUR = Duration.ofHours(1);

    final VirtualTime time = VirtualTime.startingAt(START);
    final Pocketbus bus = Pocketbus.builder().time(time).build();
    final ServiceBusClient client = bus.client();
    final ServiceBusSender sender = client.getQueueSender("orders");
    final ServiceBusReceiver receiver = client.getQueueReceiver("orders");

    @BeforeEach
    final void createQueue() {
        bus.admin().createQueue("orders");
    }

    @AfterEach
    final void closeNamespace() {
        bus.close();
    }

    final void send(String... bodies) {
        for (String body : bodies) {
            sender.sendMessage(ServiceBusMessage.of(body));
        }
    }

    final QueueRuntimeProperties counts() {
        return bus.admin().getQueueRuntimeProperties("orders");
    }

    static ServiceBusReceivedMessage next(ServiceBusReceiver from) {
        return only(from.receiveMessages(1, Duration.ZERO));
    }

    static ServiceBusReceivedMessage only(List<ServiceBusReceivedMessage> messages) {
        assertThat(messages).hasSize(1);
        return messages.get(0);
    }
}
