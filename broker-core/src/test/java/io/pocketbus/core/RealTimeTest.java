package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.QueueOptions;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** On the real clock, the broker's own timer has to wake whoever waits. Each test blocks on that and never sleeps. */
class RealTimeTest {
    private static final Duration BRIEF = Duration.ofMillis(30);
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Pocketbus bus = Pocketbus.create();
    private final ServiceBusSender sender = bus.client().getQueueSender("orders");
    private final ServiceBusReceiver receiver = bus.client().getQueueReceiver("orders");

    @AfterEach
    void closeNamespace() {
        bus.close();
    }

    @Test
    void aLockThatEndsWakesAReceiver() {
        bus.admin()
                .createQueue(
                        "orders", QueueOptions.builder().lockDuration(BRIEF).build());
        sender.sendMessage(ServiceBusMessage.of("a"));
        var first = next(receiver);

        var second = next(receiver);
        assertThat(second.deliveryCount()).isEqualTo(1);
        assertThat(second.lockedUntil()).isAfterOrEqualTo(first.lockedUntil().plus(BRIEF));
    }

    @Test
    void aLastLockThatEndsWakesAReceiverOfDeadLetters() {
        bus.admin()
                .createQueue(
                        "orders",
                        QueueOptions.builder()
                                .lockDuration(BRIEF)
                                .maxDeliveryCount(1)
                                .build());
        sender.sendMessage(ServiceBusMessage.of("a"));
        next(receiver);

        var deadLetters = bus.client().getQueueReceiver("orders/$DeadLetterQueue");
        assertThat(next(deadLetters).deadLetterReason()).isEqualTo("MaxDeliveryCountExceeded");
    }

    @Test
    void anEarlierDeadlineOvertakesTheOneBeingWaitedFor() {
        bus.admin().createQueue("orders");
        sender.scheduleMessage(ServiceBusMessage.of("tomorrow"), Instant.now().plus(Duration.ofDays(1)));
        var waiting = receiver.receiveMessagesAsync(1, PATIENCE);
        Instant soon = Instant.now().plus(BRIEF);
        sender.scheduleMessage(ServiceBusMessage.of("soon"), soon);

        assertThat(OrdersFixture.only(waiting.join()).enqueuedTime()).isBetween(soon, soon.plus(PATIENCE));
    }

    @Test
    void timestampsComeFromTheSystemClock() {
        bus.admin().createQueue("orders");
        Instant before = Instant.now();
        sender.sendMessage(ServiceBusMessage.of("a"));
        assertThat(next(receiver).enqueuedTime())
                .isBetween(before.minusSeconds(1), Instant.now().plusSeconds(1));
    }

    @Test
    void aReceiveEndsAtItsTimeOut() {
        bus.admin().createQueue("orders");
        assertThat(receiver.receiveMessages(1, BRIEF)).isEmpty();
        assertThat(receiver.receiveMessagesAsync(1, BRIEF).join()).isEmpty();
    }

    private static ServiceBusReceivedMessage next(ServiceBusReceiver from) {
        return OrdersFixture.only(from.receiveMessages(1, PATIENCE));
    }
}
