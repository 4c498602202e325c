package io.pocketbus.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.pocketbus.ProcessorOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class FullBudgetPipelineTest {
    @Test
    void aPipelineThatOutgrowsTheHeadroomWaitsForItsConsumerAndDeadLettersNothing() {
        VirtualTime time = VirtualTime.startingAt(Instant.parse("2030-01-01T00:00:00Z"));
        try (var bus = Pocketbus.builder().time(time).memoryBudget(20_000_000).build()) {
            bus.admin().createQueue("in");
            bus.admin().createQueue("out");
            var client = bus.client();
            var in = client.getQueueSender("in");
            var out = client.getQueueSender("out");
            AtomicInteger accepted = new AtomicInteger();
            assertThatExceptionOfType(ServiceBusQuotaExceededException.class).isThrownBy(() -> {
                while (true) {
                    in.sendMessage(ServiceBusMessage.of(new byte[50_000]));
                    accepted.incrementAndGet();
                }
            });
            AtomicInteger pauses = new AtomicInteger();
            var growing = ProcessorOptions.builder()
                    .onMessage(context -> out.sendMessage(ServiceBusMessage.of(new byte[250_000])))
                    .onError(context -> pauses.incrementAndGet());
            client.getQueueProcessor("in", growing.build()).start();
            time.advance(Duration.ofMinutes(20));
            assertThat(pauses).hasValueGreaterThan(10);

            AtomicInteger arrived = new AtomicInteger();
            var counting = ProcessorOptions.builder().onMessage(context -> arrived.incrementAndGet());
            client.getQueueProcessor("out", counting.build()).start();
            time.advance(Duration.ofHours(1));

            assertThat(arrived).hasValue(accepted.get());
            assertThat(bus.count(BrokerEvent.Kind.DEAD_LETTERED)).isZero();
            assertThat(bus.count(BrokerEvent.Kind.LOCK_EXPIRED)).isZero();
        }
    }
}
