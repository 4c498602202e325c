package io.pocketbus.examples.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Two Python samples, ported as docs/python.md describes. */
@Timeout(30)
class PythonTest {
    private final VirtualTime time = VirtualTime.startingAt(Instant.parse("2030-01-01T00:00:00Z"));
    private final Pocketbus bus = Pocketbus.builder().time(time).build();

    @AfterEach
    void closeNamespace() {
        bus.close();
    }

    @Test
    void deadLettersAreReadThroughASubQueue() {
        bus.admin().createQueue("orders");
        bus.client().getQueueSender("orders").sendMessage(ServiceBusMessage.of("{"));
        var worker = bus.client().getQueueReceiver("orders");
        worker.deadLetterMessage(worker.receiveMessages().get(0), "Malformed", "Not JSON");
        String connectionString = bus.connectionString();
        List<String> findings = new ArrayList<>();

        var options = ReceiverOptions.builder()
                .subQueue(ServiceBusSubQueue.DEAD_LETTER)
                .build();
        try (var client = ServiceBusClient.fromConnectionString(connectionString);
                var deadLetters = client.getQueueReceiver("orders", options)) {
            for (var message : deadLetters.receiveMessages(1, Duration.ofSeconds(5))) {
                findings.add(message.deadLetterReason() + ": " + message.deadLetterErrorDescription());
                deadLetters.completeMessage(message); // nothing else ever removes a dead letter
            }
        }

        assertThat(findings).containsExactly("Malformed: Not JSON");
        assertThat(bus.admin().getQueueRuntimeProperties("orders").totalMessageCount())
                .isZero();
    }

    @Test
    void theNextFreeSessionIsWorkedThroughWithACheckpoint() {
        bus.admin()
                .createQueue(
                        "order-steps",
                        QueueOptions.builder().requiresSession(true).build());
        var client = bus.client();
        for (String step : List.of("pack", "ship")) {
            client.getQueueSender("order-steps")
                    .sendMessage(ServiceBusMessage.builder()
                            .body(step)
                            .sessionId("order-7")
                            .build());
        }

        var worker = CompletableFuture.supplyAsync(() -> workThroughASession(client));
        // The loop ends after 30 quiet seconds, which need not be real ones.
        await().until(() -> {
            if (bus.count(BrokerEvent.Kind.COMPLETED) == 2) {
                time.advance(Duration.ofSeconds(5));
            }
            return worker.isDone();
        });

        assertThat(worker.join()).containsExactly("from the start", "pack", "ship");
        var next = client.getQueueReceiver(
                "order-steps", ReceiverOptions.builder().sessionId("order-7").build());
        assertThat(next.session().getState()).asString(UTF_8).isEqualTo("ship");
    }

    private static List<String> workThroughASession(ServiceBusClient client) {
        List<String> log = new ArrayList<>();
        var options = ReceiverOptions.builder()
                .nextAvailableSession()
                .maxWaitTime(Duration.ofSeconds(30))
                .build();
        try (var receiver = client.getQueueReceiver("order-steps", options)) {
            byte[] checkpoint = receiver.session().getState();
            log.add(checkpoint == null ? "from the start" : "after " + new String(checkpoint, UTF_8));
            for (var step : receiver) {
                log.add(step.bodyAsString());
                receiver.completeMessage(step);
                receiver.session().setState(step.body());
            }
        }
        return log;
    }
}
