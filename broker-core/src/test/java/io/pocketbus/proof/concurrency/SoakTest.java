package io.pocketbus.proof.concurrency;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.core.Pocketbus;
import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A few seconds of the {@link Soak}, or as many messages as {@code -Dsoak.messages} asks for. */
class SoakTest {
    private static final int MESSAGES = Integer.getInteger("soak.messages", 100_000);
    /** Room for idle threads and for tables that have grown to the backlog's size. */
    private static final long HEAP_TOLERANCE = 1 << 20;

    @Test
    @Timeout(value = 14, unit = TimeUnit.MINUTES)
    void everyMessageEndsExactlyOnceWhateverItsReceiversGoThrough() throws InterruptedException {
        try (Pocketbus warmUp = namespace()) {
            Soak.run(warmUp, warmUp.client(), 0);
        }
        try (Pocketbus bus = namespace();
                ServiceBusClient client = bus.client()) {
            long budgetBefore = bus.memoryUsed();
            long heapBefore = liveHeap();

            String summary = Soak.run(bus, client, MESSAGES);

            for (Source source : Source.values()) {
                assertThat(bus.inspect(source.path())).isEmpty();
                assertThat(bus.inspect(source.deadLetterPath())).isEmpty();
            }
            await().untilAsserted(() -> assertThat(bus.memoryUsed()).isEqualTo(budgetBefore));
            long growth = liveHeap() - heapBefore;
            System.out.println("Soak: " + summary + "; the heap grew by " + growth + " bytes.");
            assertThat(growth).as("bytes left on the heap").isLessThan(HEAP_TOLERANCE);
        }
    }

    private static Pocketbus namespace() {
        Pocketbus bus = Pocketbus.builder().trace(false).build();
        Source.createAll(bus.admin());
        return bus;
    }

    private static long liveHeap() {
        // The serial collector leaves some dead objects in place in all but every fourth full collection.
        long least = Long.MAX_VALUE;
        for (int i = 0; i < 4; i++) {
            ManagementFactory.getMemoryMXBean().gc();
            least = Math.min(
                    least,
                    ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
        }
        return least;
    }
}
