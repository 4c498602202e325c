package io.pocketbus.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.Pocketbus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The code in docs/embedding.md. */
@Timeout(30)
class EmbeddingTest {
    @Test
    void anApplicationKnowsItsNamespaceOnlyByAConnectionString() {
        Pocketbus bus = Pocketbus.builder().memoryBudget(64L << 20).build();
        bus.admin().createQueue("jobs");
        ServiceBusClient client = ServiceBusClient.fromConnectionString(bus.connectionString());

        try (bus;
                client) {
            client.getQueueSender("jobs").sendMessage(ServiceBusMessage.of("job"));
            assertThat(bus.memoryUsed()).isBetween(1L, 64L << 20);
        }
    }
}
