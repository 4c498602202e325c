package io.pocketbus.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ProcessorOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.DrainResult;
import io.pocketbus.core.Pocketbus;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The code in docs/embedding.md that is not the web service's. */
@Timeout(60)
class EmbeddingTest {
    @Test
    void theShopShipsWhatEarlierRunsOrdered(@TempDir Path directory) {
        System.setProperty("data", directory.toString());
        try {
            Shop.main(new String[0]);
            Shop.main(new String[0]);
            assertThat(waitingIn(directory)).isEqualTo(2);

            Shop.main(new String[] {"ship"});
            assertThat(waitingIn(directory)).isZero();
        } finally {
            System.clearProperty("data");
        }
    }

    private static long waitingIn(Path directory) {
        try (Pocketbus bus = Pocketbus.builder().storage(directory).build()) {
            return bus.figures("orders").available();
        }
    }

    @Test
    void aBoundedQueueInMemoryIsWorkedOffBeforeItCloses() {
        try (Pocketbus bus = Pocketbus.create();
                ServiceBusClient client = bus.client()) {
            ServiceBusSender sender = client.getQueueSender("jobs");
            ServiceBusMessage job = ServiceBusMessage.of("job");

            bus.admin()
                    .createQueue(
                            "jobs", QueueOptions.builder().maxMessageCount(1000).build());
            sender.sendMessageWhenRoom(job, Duration.ofSeconds(5));

            client.getQueueProcessor(
                            "jobs",
                            ProcessorOptions.builder().onMessage(context -> {}).build())
                    .start();
            DrainResult result = bus.drain(Duration.ofSeconds(30));
            if (!result.isComplete()) {
                System.err.println("Left behind: " + result.left());
            }

            assertThat(bus.count(BrokerEvent.Kind.COMPLETED)).isOne();
        }
    }
}
