package shop;

import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.azure.core.util.BinaryData;
import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import com.azure.messaging.servicebus.ServiceBusMessage;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.test.PocketbusTest;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both libraries use Jackson, and both must work on whichever release of it Maven has picked. */
@PocketbusTest(queues = "orders")
class BesideTheSdkTest {
    public record Order(String item, BigDecimal price, Instant placed) {}

    @Test
    void jsonThatTheSdkWritesIsReadThroughBrokerAzure(Pocketbus bus) {
        Order order = new Order("lamp", new BigDecimal("19.99"), Instant.parse("2030-01-02T03:04:05Z"));

        try (AmqpEndpoint endpoint = AmqpEndpoint.start(bus);
                var sender = new ServiceBusClientBuilder()
                        .connectionString(endpoint.connectionString())
                        .sender()
                        .queueName("orders")
                        .buildClient();
                var client = ServiceBusClient.fromConnectionString(endpoint.connectionString())) {
            sender.sendMessage(new ServiceBusMessage(BinaryData.fromObject(order)));
            var receiver = client.getQueueReceiver("orders");
            var received = receiver.receiveMessages(1, Duration.ofSeconds(30)).get(0);
            receiver.completeMessage(received);

            assertEquals(order, received.bodyAsJson(Order.class));
        }
        assertThat(bus).queue("orders").isEmpty();
    }

    @Test
    void aConfigIsWrittenAndReadBack(Pocketbus bus, @TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("Config.json"), bus.configJson());

        try (Pocketbus copy = Pocketbus.builder().config(file).build()) {
            assertEquals("orders", copy.admin().getQueue("orders").name());
        }
    }
}
