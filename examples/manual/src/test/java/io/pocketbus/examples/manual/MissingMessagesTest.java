package io.pocketbus.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.core.MessageTrace;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class MissingMessagesTest {
    @Test
    void thePageShowsTheRealStory() throws IOException {
        VirtualTime time = VirtualTime.startingAt(Instant.parse("2030-01-01T09:00:00Z"));
        Pocketbus bus = Pocketbus.builder().time(time).trace(true).build();
        try (bus) {
            bus.admin()
                    .createQueue(
                            "orders",
                            QueueOptions.builder()
                                    .defaultMessageTimeToLive(Duration.ofHours(1))
                                    .build());
            ServiceBusClient client = bus.client();
            client.getQueueSender("orders")
                    .sendMessage(ServiceBusMessage.builder()
                            .messageId("order-7")
                            .timeToLive(Duration.ofDays(7))
                            .build());
            try (ServiceBusReceiver careless = client.getQueueReceiver("orders")) {
                careless.receiveMessages(1, Duration.ZERO);
            }
            time.advance(Duration.ofHours(2));
            client.getQueueReceiver("orders").receiveMessages(1, Duration.ZERO);

            MessageTrace trace = bus.explain("order-7");
            System.out.println(trace);

            assertThat(Files.readString(Path.of("../../docs/missing-messages.md")))
                    .contains(trace.toString());
        }
    }
}
