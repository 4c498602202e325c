package io.pocketbus.test;

import static io.pocketbus.test.Messages.process;
import static io.pocketbus.test.Messages.send;
import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@PocketbusTest(queues = {"orders", "invoices"})
class WaitingTest {
    @Test
    void idlenessComesOnlyAfterAChainOfProcessors(Pocketbus bus, ServiceBusClient client) {
        ServiceBusSender invoices = client.getQueueSender("invoices");
        process(
                client,
                "orders",
                context -> invoices.sendMessage(context.message().toMessage()));
        process(client, "invoices", context -> {});
        for (int i = 0; i < 500; i++) {
            send(client.getQueueSender("orders"), "order-" + i);
        }

        assertThat(bus)
                .whenIdle()
                .hasNoMessages()
                .queue("invoices")
                .everCompleted()
                .hasSize(500);
    }

    @Test
    void aBlockedHandlerFailsTheWaitWithTheStory(Pocketbus bus, ServiceBusClient client) {
        CountDownLatch release = new CountDownLatch(1);
        process(client, "orders", context -> release.await());
        send(client.getQueueSender("orders"), "stuck");

        assertThatThrownBy(() -> Waiting.awaitIdle(bus, Duration.ofMillis(20)))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("still busy", "'stuck' locked");

        release.countDown();
        assertThat(bus).whenIdle().hasNoMessages();
    }

    @Test
    void anAssertionIsRepeatedUntilItPasses(Pocketbus bus, @ForEntity("orders") ServiceBusSender sender) {
        AtomicInteger attempts = new AtomicInteger();

        assertThat(bus).queue("orders").eventually(queue -> {
            send(sender, "attempt-" + attempts.incrementAndGet());
            queue.hasActiveMessageCount(3);
        });

        assertThat(attempts).hasValue(3);
    }

    @Test
    void anAssertionThatNeverPassesFailsWithItsOwnWords(Pocketbus bus, VirtualTime time) {
        Instant start = time.now();

        assertThatThrownBy(() -> Waiting.eventually(
                        Duration.ofMillis(20),
                        () -> assertThat(bus).queue("orders").hasSize(1)))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("to be 1, but found 0");
        assertThat(time.now()).isEqualTo(start);
    }
}
