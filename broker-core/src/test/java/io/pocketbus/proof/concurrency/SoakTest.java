package io.pocketbus.proof.concurrency;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.StorageAccess;
import io.pocketbus.core.store.LocalDisk;
import io.pocketbus.proof.concurrency.Findings.Incident;
import java.io.File;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A few seconds of the {@link Soak}, or as many messages as {@code -Dsoak.messages} and {@code -Dsoak.stored} ask for. */
class SoakTest {
    private static final int MESSAGES = Integer.getInteger("soak.messages", 100_000);
    private static final int STORED_MESSAGES = Integer.getInteger("soak.stored", 8000);
    private static final int MESSAGES_TO_A_REOPENING = 2000;
    /** Room for idle threads and for tables that have grown to the backlog's size. */
    private static final long HEAP_TOLERANCE = 1 << 20;

    @Test
    @Timeout(value = 14, unit = TimeUnit.MINUTES)
    void everyMessageEndsExactlyOnceWhateverItsReceiversGoThrough() throws InterruptedException {
        try (Pocketbus warmUp = namespace()) {
            new Soak().finish(warmUp, warmUp.client(), 0);
        }
        try (Pocketbus bus = namespace();
                ServiceBusClient client = bus.client()) {
            long budgetBefore = bus.memoryUsed();
            long heapBefore = Heap.live();

            String summary = new Soak().finish(bus, client, MESSAGES);

            for (Source source : Source.values()) {
                assertThat(bus.inspect(source.path())).isEmpty();
                assertThat(bus.inspect(source.deadLetterPath())).isEmpty();
            }
            await().untilAsserted(() -> assertThat(bus.memoryUsed()).isEqualTo(budgetBefore));
            long growth = Heap.live() - heapBefore;
            System.out.println("Soak: " + summary + "; the heap grew by " + growth + " bytes.");
            assertThat(growth).as("bytes left on the heap").isLessThan(HEAP_TOLERANCE);
        }
    }

    @Test
    @Timeout(value = 14, unit = TimeUnit.MINUTES)
    void theSameHoldsOnStorageThroughSnapshotsAndReopenings(@TempDir Path directory) throws Exception {
        Supplier<Pocketbus> open = () ->
                StorageAccess.on(LocalDisk.take(directory), StorageAccess.SMALL).build();
        long budgetBefore;
        try (Pocketbus bus = open.get()) {
            Source.createAll(bus.admin());
            budgetBefore = bus.memoryUsed();
        }
        Soak soak = new Soak();
        int reopenings = 0;
        for (int sent = MESSAGES_TO_A_REOPENING;
                sent < STORED_MESSAGES;
                sent += MESSAGES_TO_A_REOPENING, reopenings++) {
            try (Pocketbus bus = open.get()) {
                soak.leaveUnfinished(bus, bus.client(), sent);
            }
        }
        String summary;
        try (Pocketbus bus = open.get()) {
            summary = soak.finish(bus, bus.client(), STORED_MESSAGES);
        }

        try (Pocketbus bus = open.get()) {
            assertThat(bus.memoryUsed()).isEqualTo(budgetBefore);
        }
        // Each snapshot begins a log with the next number.
        File log = directory.toFile().listFiles(file -> file.getName().endsWith(".wal"))[0];
        long snapshots = Long.parseLong(log.getName().replaceAll("\\D", "")) - 1;
        System.out.println("Soak on storage: " + reopenings + " reopenings, " + snapshots + " snapshots, " + summary);
        assertThat(snapshots).isPositive();
        assertThat(summary).contains(Incident.KEPT_OVER_A_REOPENING.name());
    }

    private static Pocketbus namespace() {
        Pocketbus bus = Pocketbus.builder().trace(false).build();
        Source.createAll(bus.admin());
        return bus;
    }
}
