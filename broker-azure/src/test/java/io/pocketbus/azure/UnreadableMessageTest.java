package io.pocketbus.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.pocketbus.ProcessorOptions;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.QueueOptions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Other clients can send a body that is AMQP's null, which Microsoft's Java SDK cannot read. */
class UnreadableMessageTest extends LoopbackFixture {
    @Test
    void theMessagesBehindItArriveAndItAloneIsDeadLettered() {
        bus.admin()
                .createQueue(
                        "mixed",
                        QueueOptions.builder()
                                .lockDuration(Duration.ofSeconds(2))
                                .maxDeliveryCount(3)
                                .build());
        sendUnreadableAndTwoGood("mixed");
        List<String> handled = new CopyOnWriteArrayList<>();
        ProcessorOptions options = ProcessorOptions.builder()
                .prefetchCount(10)
                .onMessage(context -> handled.add(context.message().bodyAsString()))
                .onError(context -> {})
                .build();

        try (var processor = remote.getQueueProcessor("mixed", options)) {
            processor.start();
            await().atMost(PATIENCE)
                    .until(() -> bus.admin().getQueueRuntimeProperties("mixed").activeMessageCount() == 0);
        }

        assertThat(handled).containsOnly("one", "two");
        assertThat(bus.admin().getQueueRuntimeProperties("mixed").deadLetterMessageCount())
                .isEqualTo(1);
    }

    @Test
    void aSessionGoesOnPastIt() {
        bus.admin()
                .createQueue(
                        "steps", QueueOptions.builder().requiresSession(true).build());
        sendUnreadableAndTwoGood("steps");
        var receiver = remote.getQueueReceiver(
                "steps", ReceiverOptions.builder().sessionId("s").build());

        assertThat(receiveOne(receiver).bodyAsString()).isEqualTo("one");
        assertThat(receiveOne(receiver).bodyAsString()).isEqualTo("two");
    }

    private void sendUnreadableAndTwoGood(String queue) {
        bus.client()
                .getQueueSender(queue)
                .sendMessages(List.of(
                        ServiceBusMessage.builder()
                                .sessionId("s")
                                .valueBody(null)
                                .build(),
                        ServiceBusMessage.builder().sessionId("s").body("one").build(),
                        ServiceBusMessage.builder().sessionId("s").body("two").build()));
    }
}
