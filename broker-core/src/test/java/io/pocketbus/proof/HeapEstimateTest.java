package io.pocketbus.proof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.proof.concurrency.Heap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated
class HeapEstimateTest {
    @Test
    void theBudgetChargesABodyOfManySmallMapsAtLeastWhatItTakes() {
        assumeTrue(Runtime.getRuntime().maxMemory() < 30L << 30, "The estimates are for compressed references.");
        try (Pocketbus bus = Pocketbus.create()) {
            bus.admin().createQueue("q");
            ServiceBusSender sender = bus.client().getQueueSender("q");
            long before = Heap.live();

            for (int i = 0; i < 20; i++) {
                sender.sendMessage(ServiceBusMessage.builder()
                        .valueBody(IntStream.range(0, 5_000)
                                .mapToObj(n -> Map.of(Integer.toString(n % 10), List.of()))
                                .toList())
                        .build());
            }

            assertThat(Heap.live() - before).isLessThanOrEqualTo(bus.memoryUsed());
        }
    }
}
