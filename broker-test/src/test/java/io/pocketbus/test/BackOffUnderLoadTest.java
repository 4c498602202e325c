package io.pocketbus.test;

import static io.pocketbus.test.Messages.process;
import static io.pocketbus.test.Messages.send;
import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Waiting and virtual time together, while other threads take the processors. {@code -Drepeats=1000} runs it longer. */
class BackOffUnderLoadTest {
    private static final int REPEATS = Integer.getInteger("repeats", 50);

    private volatile boolean loaded = true;

    @Test
    @Timeout(600)
    void aMessageFailsTwiceIsRescheduledWithBackOffAndThenSucceedsEveryTime() throws InterruptedException {
        List<Thread> load = Stream.generate(() -> new Thread(this::spin))
                .limit(2L * Runtime.getRuntime().availableProcessors())
                .toList();
        load.forEach(Thread::start);
        try {
            for (int i = 0; i < REPEATS; i++) {
                VirtualTime time = VirtualTime.startingAt(Instant.EPOCH);
                try (Pocketbus bus = Pocketbus.builder().time(time).trace(true).build()) {
                    failTwiceThenSucceed(bus, time, i % 2 == 0);
                }
            }
        } finally {
            loaded = false;
            for (Thread thread : load) {
                thread.join();
            }
        }
    }

    private static void failTwiceThenSucceed(Pocketbus bus, VirtualTime time, boolean stepByStep) {
        bus.admin().createQueue("orders");
        ServiceBusClient client = bus.client();
        ServiceBusSender sender = client.getQueueSender("orders");
        List<Long> attempts = new CopyOnWriteArrayList<>();
        process(client, "orders", context -> {
            attempts.add(time.now().getEpochSecond());
            if (attempts.size() <= 2) {
                sender.scheduleMessages(
                        List.of(context.message().toMessage()), time.now().plusSeconds(10L * attempts.size()));
            }
        });
        send(sender, "order");

        if (stepByStep) {
            assertThat(bus).whenIdle().queue("orders").hasActiveMessageCount(0).hasScheduledMessageCount(1);
            time.advance(Duration.ofSeconds(10));
            assertThat(attempts).containsExactly(0L, 10L);
            time.advance(Duration.ofSeconds(20));
        } else {
            time.advance(Duration.ofHours(1));
        }

        assertThat(attempts).containsExactly(0L, 10L, 30L);
        assertThat(bus).hasNoMessages().queue("orders").everCompleted().hasSize(3);
    }

    private void spin() {
        while (loaded) {
            Thread.onSpinWait();
        }
    }
}
