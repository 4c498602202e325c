package io.pocketbus.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.MessageLockLostException;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageBatch;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The code in docs/queues.md. */
class QueuesTest {
    private final VirtualTime time = VirtualTime.startingAt(Instant.parse("2030-01-01T00:00:00Z"));
    private final Pocketbus bus = Pocketbus.builder().time(time).build();
    private final ServiceBusClient client = bus.client();
    private ServiceBusSender sender;
    private ServiceBusReceiver receiver;

    record Order(String id, int quantity) {}

    @BeforeEach
    void createQueue() {
        QueueOptions options = QueueOptions.builder()
                .lockDuration(Duration.ofSeconds(30))
                .maxDeliveryCount(5)
                .deadLetteringOnMessageExpiration(true)
                .build();
        bus.admin().createQueue("orders", options);
        sender = client.getQueueSender("orders");
        receiver = client.getQueueReceiver("orders");
    }

    @AfterEach
    void closeNamespace() {
        bus.close();
    }

    @Test
    void sendReceiveAndSettle() {
        sender.sendMessage(ServiceBusMessage.ofJson(new Order("A-1", 2)));
        sender.sendMessage(ServiceBusMessage.builder()
                .messageId("A-2/placed")
                .jsonBody(new Order("A-2", 0))
                .applicationProperty("region", "eu")
                .timeToLive(Duration.ofHours(1))
                .build());

        for (var message : receiver.receiveMessages(10, Duration.ofSeconds(5))) {
            Order order = message.bodyAsJson(Order.class);
            if (order.quantity() > 0) {
                receiver.completeMessage(message);
            } else {
                receiver.deadLetterMessage(message, "EmptyOrder", "Order " + order.id() + " has no items.");
            }
        }
        assertThat(bus.admin().getQueueRuntimeProperties("orders").deadLetterMessageCount())
                .isEqualTo(1);

        var options = ReceiverOptions.builder()
                .subQueue(ServiceBusSubQueue.DEAD_LETTER)
                .build();
        try (var deadLetters = client.getQueueReceiver("orders", options)) {
            for (var message : deadLetters.receiveMessages(100, Duration.ZERO)) {
                var copy = message.toMessage().toBuilder();
                sender.sendMessage(copy.messageId(UUID.randomUUID().toString()).build());
                deadLetters.completeMessage(message);
            }
        }
        assertThat(receiver.peekMessages(10))
                .singleElement()
                .matches(m -> !m.messageId().equals("A-2/placed"));
    }

    @Test
    void sendManyInBatches() {
        List<ServiceBusMessage> messages = Collections.nCopies(100, ServiceBusMessage.of(new byte[10_000]));

        ServiceBusMessageBatch batch = sender.createMessageBatch();
        for (ServiceBusMessage message : messages) {
            if (!batch.tryAddMessage(message)) {
                sender.sendMessages(batch);
                batch = sender.createMessageBatch();
                batch.addMessage(message);
            }
        }
        sender.sendMessages(batch);

        assertThat(bus.admin().getQueueRuntimeProperties("orders").activeMessageCount())
                .isEqualTo(100);
    }

    @Test
    void aLockEnds() {
        sender.sendMessage(ServiceBusMessage.of("slow"));

        var first = receiver.receiveMessages(1, Duration.ZERO).get(0);
        time.advance(Duration.ofSeconds(30));

        assertThrows(MessageLockLostException.class, () -> receiver.completeMessage(first));
        var second = receiver.receiveMessages(1, Duration.ZERO).get(0);
        assertThat(second.deliveryCount()).isEqualTo(1);
    }

    @Test
    void deferAndFetch() {
        sender.sendMessage(ServiceBusMessage.of("payment"));
        var message = receiver.receiveMessages(1, Duration.ZERO).get(0);

        long number = message.sequenceNumber(); // keep it: no ordinary receive returns this message again
        receiver.deferMessage(message);

        var later = receiver.receiveDeferredMessages(List.of(number)).get(0);
        receiver.completeMessage(later);

        assertThat(receiver.peekMessages(1)).isEmpty();
    }
}
