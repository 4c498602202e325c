package io.pocketbus.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The behaviour that docs/partitions-and-tiers.md describes. */
class PartitionsAndTiersTest {
    @Test
    void aPartitionedQueueReordersMessagesWithoutAKey() {
        try (Pocketbus bus = Pocketbus.create()) {
            ServiceBusAdministrationClient admin = bus.admin();
            ServiceBusSender sender = bus.client().getQueueSender("orders");
            ServiceBusReceiver receiver = bus.client().getQueueReceiver("orders");

            var options = QueueOptions.builder().enablePartitioning(true).build();
            admin.createQueue("orders", options);
            sender.sendMessage(ServiceBusMessage.of("first"));
            sender.sendMessage(ServiceBusMessage.of("second"));

            var received = receiver.receiveMessages(1, Duration.ZERO).get(0);
            assertThat(received.bodyAsString()).isEqualTo("second");
        }
    }

    @Test
    void basicHasNoTopics() {
        try (Pocketbus bus = Pocketbus.builder().tier(Tier.BASIC).build()) {
            assertThatThrownBy(() -> bus.admin().createTopic("events"))
                    .hasMessageContaining("The Basic tier does not have topics; Standard and Premium do.");
        }
    }
}
