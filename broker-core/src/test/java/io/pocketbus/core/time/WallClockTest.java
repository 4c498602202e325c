package io.pocketbus.core.time;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ClientOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Tier;
import io.pocketbus.core.engine.Broker;
import io.pocketbus.core.memory.MemoryBudget;
import io.pocketbus.core.policy.TierLimits;
import io.pocketbus.spi.Plumbing;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real time, on two clocks that the test sets. It is in this package for the sake of {@link RealTimeline.Clocks}. */
class WallClockTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private final SetClocks clocks = new SetClocks();
    private final Broker broker = new Broker(
            "clock",
            TierLimits.of(Tier.STANDARD, 1, 1),
            Dialect.DOCUMENTED,
            new RealTimeline(clocks),
            MemoryBudget.shared());
    private final ServiceBusClient client = Plumbing.newClient(broker.connect("clock"), ClientOptions.defaults());
    private final ServiceBusSender sender = client.getQueueSender("orders");
    private final ServiceBusReceiver receiver = client.getQueueReceiver("orders");

    @BeforeEach
    void holdAMessage() {
        broker.administration().createQueue("orders", QueueOptions.defaults());
        sender.sendMessage(ServiceBusMessage.of("held"));
        assertThat(receive()).hasSize(1);
    }

    @AfterEach
    void close() {
        broker.close();
    }

    @Test
    void aStepBackNeitherProlongsALockNorTurnsTimestampsBack() {
        clocks.wall = START.minus(Duration.ofDays(365));

        clocks.pass(Duration.ofSeconds(59));
        assertThat(receive()).isEmpty();
        clocks.pass(Duration.ofSeconds(1));
        sender.sendMessage(ServiceBusMessage.of("later"));

        assertThat(receive())
                .extracting(ServiceBusReceivedMessage::enqueuedTime)
                .containsExactly(START, START.plusSeconds(60));
    }

    @Test
    void aStepForwardEndsLocksAndActivatesMessagesEachAtItsOwnTime() {
        sender.scheduleMessage(ServiceBusMessage.of("scheduled"), START.plusSeconds(600));

        clocks.wall = START.plusSeconds(3600);
        clocks.pass(Duration.ofSeconds(1));

        assertThat(receive())
                .extracting(ServiceBusReceivedMessage::enqueuedTime)
                .containsExactly(START, START.plusSeconds(600));
        assertThat(broker.scheduler().now()).isEqualTo(clocks.wall);
    }

    @Test
    void aStepBackAndForthAgainLeavesNoTrace() {
        clocks.wall = START.minusSeconds(3600);
        clocks.pass(Duration.ofSeconds(2));
        assertThat(receive()).isEmpty();

        clocks.wall = clocks.wall.plusSeconds(3600);
        clocks.pass(Duration.ofSeconds(2));

        assertThat(receive()).isEmpty();
        assertThat(broker.scheduler().now()).isEqualTo(START.plusSeconds(4));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0001-01-01T00:00:00Z", "9999-01-01T00:00:00Z"})
    void aStepOfCenturiesIsIgnored(Instant absurd) {
        clocks.wall = absurd;

        clocks.pass(Duration.ofSeconds(30));
        assertThat(broker.scheduler().now()).isEqualTo(START.plusSeconds(30));
        clocks.pass(Duration.ofSeconds(30));

        assertThat(receive()).hasSize(1);
    }

    private List<ServiceBusReceivedMessage> receive() {
        return receiver.receiveMessages(10, Duration.ZERO);
    }

    private static final class SetClocks extends RealTimeline.Clocks {
        private Instant wall = START;

        /** The monotonic clock has no fixed origin, and may wrap. */
        private long monotonic = Long.MAX_VALUE - 1_000;

        void pass(Duration duration) {
            wall = wall.plus(duration);
            monotonic += duration.toNanos();
        }

        @Override
        Instant wall() {
            return wall;
        }

        @Override
        long monotonic() {
            return monotonic;
        }
    }
}
