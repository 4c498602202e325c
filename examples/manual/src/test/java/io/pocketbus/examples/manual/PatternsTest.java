package io.pocketbus.examples.manual;

import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ProcessorOptions;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.Retry;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.SessionProcessorOptions;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.test.Faults;
import io.pocketbus.test.ForEntity;
import io.pocketbus.test.PocketbusTest;
import io.pocketbus.test.WithQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The code in docs/patterns.md. */
@Timeout(60)
@PocketbusTest(queues = "orders")
class PatternsTest {
    private final Pocketbus bus;
    private final ServiceBusClient client;
    private final ServiceBusSender orders;

    PatternsTest(Pocketbus bus, ServiceBusClient client, @ForEntity("orders") ServiceBusSender orders) {
        this.bus = bus;
        this.client = client;
        this.orders = orders;
    }

    @Test
    void competingConsumers(VirtualTime time) {
        orders.sendMessages(List.of(ServiceBusMessage.of("lamp"), ServiceBusMessage.of("desk")));
        var crashing = client.getQueueReceiver("orders");
        crashing.receiveMessages(1, Duration.ZERO); // Takes the lamp, and never settles it.

        var options = ProcessorOptions.builder().onMessage(context -> {});
        client.getQueueProcessor("orders", options.build()).start();
        time.advance(Duration.ofMinutes(1));

        assertThat(bus).queue("orders").everCompleted().hasBodies("desk", "lamp");
    }

    @Test
    void backOff(VirtualTime time) {
        Instant start = time.now();
        List<Long> seconds = new CopyOnWriteArrayList<>();
        var options = ProcessorOptions.builder()
                .retry(Retry.exponential(Duration.ofSeconds(1), Duration.ofMinutes(1)))
                .onMessage(context -> {
                    seconds.add(Duration.between(start, time.now()).toSeconds());
                    if (seconds.size() < 4) {
                        throw new IllegalStateException("The carrier is down");
                    }
                });
        client.getQueueProcessor("orders", options.build()).start();

        orders.sendMessage(ServiceBusMessage.of("lamp"));
        time.advance(Duration.ofMinutes(1));

        assertThat(seconds).containsExactly(0L, 1L, 3L, 7L);
    }

    @Test
    void idempotentHandler(VirtualTime time, Faults faults) {
        Set<String> handled = ConcurrentHashMap.newKeySet();
        var charges = new AtomicInteger();
        var options = ProcessorOptions.builder().onMessage(context -> {
            if (handled.add(context.message().messageId())) {
                charges.incrementAndGet();
            }
        });
        client.getQueueProcessor("orders", options.build()).start();

        faults.loseNextCompletions(1);
        orders.sendMessage(ServiceBusMessage.builder().messageId("order-7").build());
        time.advance(Duration.ofMinutes(1));

        assertThat(bus).queue("orders").everCompleted().singleMessage().hasDeliveryCount(1);
        assertThat(charges).hasValue(1);
    }

    @Test
    @WithQueue(name = "steps", requiresSession = true)
    void ordering(@ForEntity("steps") ServiceBusSender steps) {
        var order = ServiceBusMessage.builder().sessionId("order-7");
        steps.sendMessage(order.body("pay").build());
        steps.sendMessage(order.body("ship").build());

        var options = SessionProcessorOptions.builder().onMessage(context -> {
            var step = context.message();
            if (step.bodyAsString().equals("pay") && step.deliveryCount() < 3) {
                throw new IllegalStateException("The bank is down");
            }
        });
        client.getQueueSessionProcessor("steps", options.build()).start();

        assertThat(bus).queue("steps").everCompleted().hasBodies("pay", "ship");
    }

    @Test
    @WithQueue(name = "replies", requiresSession = true)
    void requestAndReply() {
        var responder = ProcessorOptions.builder().onMessage(context -> {
            var request = context.message();
            var reply = ServiceBusMessage.builder()
                    .sessionId(request.replyToSessionId())
                    .correlationId(request.messageId())
                    .body("in stock");
            try (var sender = client.getQueueSender(request.replyTo())) {
                sender.sendMessage(reply.build());
            }
        });
        client.getQueueProcessor("orders", responder.build()).start();

        var mine = ReceiverOptions.builder().sessionId("till-1").build();
        var replies = client.getQueueReceiver("replies", mine);
        orders.sendMessage(ServiceBusMessage.builder()
                .messageId("question-1")
                .replyTo("replies")
                .replyToSessionId("till-1")
                .build());

        var answer = replies.receiveMessages(1, Duration.ofSeconds(5)).get(0);
        replies.completeMessage(answer);
        assertThat(answer.correlationId()).isEqualTo("question-1");
    }

    @Test
    void repairingDeadLetters() {
        orders.sendMessage(ServiceBusMessage.of("lmap"));
        var worker = client.getQueueReceiver("orders");
        worker.deadLetterMessage(worker.receiveMessages().get(0), "UnknownItem", "No lmap");

        var options = ReceiverOptions.builder().subQueue(ServiceBusSubQueue.DEAD_LETTER);
        var deadLetters = client.getQueueReceiver("orders", options.build());
        var broken = deadLetters.receiveMessages().get(0);
        var copy = broken.toMessage().toBuilder().messageId(broken.messageId() + "/repaired");
        try (var transaction = client.beginTransaction()) {
            orders.sendMessage(copy.body("lamp").build(), transaction);
            deadLetters.completeMessage(broken, transaction);
            transaction.commit();
        }

        assertThat(bus).queue("orders").hasBodies("lamp").hasDeadLetterMessageCount(0);
    }
}
