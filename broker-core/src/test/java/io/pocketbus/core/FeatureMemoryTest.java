package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.spi.Plumbing;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Sessions, duplicate history and scheduled messages give their memory back, and stay within the budget. */
class FeatureMemoryTest {
    private static final long BUDGET = 4 << 20;

    private final VirtualTime time = VirtualTime.startingAt(Instant.EPOCH);
    private final Pocketbus bus =
            Pocketbus.builder().time(time).memoryBudget(BUDGET).build();
    private final ServiceBusClient client = bus.client();

    @AfterEach
    void close() {
        bus.close();
    }

    @Test
    void anEmptySessionWithoutStateLeavesNothing() {
        bus.admin()
                .createQueue(
                        "steps", QueueOptions.builder().requiresSession(true).build());
        long empty = bus.memoryUsed();
        client.getQueueSender("steps")
                .sendMessage(ServiceBusMessage.builder().sessionId("s").build());

        try (var receiver = client.getQueueReceiver(
                "steps", ReceiverOptions.builder().sessionId("s").build())) {
            receiver.completeMessage(receiver.receiveMessages(1, Duration.ZERO).get(0));
            receiver.session().setState(new byte[100]);
            assertThat(bus.memoryUsed()).isGreaterThan(empty);
            receiver.session().setState(null);
        }
        client.getQueueReceiver(
                "steps", ReceiverOptions.builder().sessionId("never closed").build());
        time.advance(Duration.ofMinutes(1));

        assertThat(bus.memoryUsed()).isEqualTo(empty);
    }

    @Test
    void duplicateHistoryIsFreedAsTheWindowPasses() {
        bus.admin()
                .createTopic(
                        "events",
                        TopicOptions.builder().requiresDuplicateDetection(true).build());
        long empty = bus.memoryUsed();
        var sender = client.getTopicSender("events");
        sender.sendMessage(ServiceBusMessage.of("early"));
        long oneId = bus.memoryUsed();
        time.advance(Duration.ofMinutes(5));
        sender.sendMessage(ServiceBusMessage.of("late"));
        assertThat(bus.memoryUsed()).isGreaterThan(oneId);

        time.advance(Duration.ofMinutes(5));
        assertThat(bus.memoryUsed()).isEqualTo(oneId);

        time.advance(Duration.ofMinutes(5));
        assertThat(bus.memoryUsed()).isEqualTo(empty);
    }

    @Test
    void theCopiesOfScheduledMessagesOverdrawTheBudgetByLessThanAnEighth() {
        bus.admin().createTopic("events");
        IntStream.range(0, 50).forEach(i -> bus.admin().createSubscription("events", "s" + i));
        var sender = client.getTopicSender("events");
        var message = List.of(ServiceBusMessage.of("a"));

        assertThrows(ServiceBusQuotaExceededException.class, () -> {
            for (int i = 0; i < 100_000; i++) {
                sender.scheduleMessages(message, Instant.EPOCH.plusSeconds(1));
            }
        });
        time.advance(Duration.ofSeconds(1));

        assertThat(bus.memoryUsed()).isLessThanOrEqualTo(BUDGET + BUDGET / 8);
    }

    @Test
    void copiesWithASizeFromTheWireGiveBackWhatTheyTookEvenIfOneIsChanged() {
        bus.admin().createTopic("events");
        bus.admin().createSubscription("events", "kept");
        bus.admin().createSubscription("events", "changed");
        long empty = bus.memoryUsed();
        client.getTopicSender("events")
                .sendMessage(
                        Plumbing.withEncodedSize(ServiceBusMessage.builder().body(new byte[1000]), 1200)
                                .build());
        var changed = client.getSubscriptionReceiver("events", "changed");
        changed.deadLetterMessage(changed.receiveMessages(1, Duration.ZERO).get(0));

        bus.purge("events");
        bus.purge("events/$DeadLetterQueue");

        assertThat(bus.admin().getTopicRuntimeProperties("events").sizeInBytes())
                .isZero();
        assertThat(bus.memoryUsed()).isEqualTo(empty);
    }
}
