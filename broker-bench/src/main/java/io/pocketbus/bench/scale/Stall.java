package io.pocketbus.bench.scale;

import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.bench.contender.PocketbusBroker;
import io.pocketbus.bench.measure.Sequence;
import io.pocketbus.bench.measure.Trial;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The longest round trip on a second queue, made on a thread of its own, while a big job happens to the first. */
public record Stall(BigJob job, int size) implements Trial {
    private static final String BYSTANDER = "bystander";
    private static final long PAUSE_NANOS = 50_000;
    private static final int ROUND_TRIPS_BEFORE_THE_JOB = 200;
    private static final List<GarbageCollectorMXBean> COLLECTORS = ManagementFactory.getGarbageCollectorMXBeans();

    /** Does the job once, in a new namespace, however long that takes. */
    @Override
    public double round(Duration length) {
        // Earlier rounds' garbage would start a concurrent collection, whose pauses the collectors do not report.
        System.gc();
        Fixture queue = new Fixture(job.options());
        try (var bus = queue.bus) {
            bus.admin()
                    .createQueue(
                            BYSTANDER,
                            QueueOptions.builder().lockDuration(BigJob.LONGER).build());
            Runnable work = job.prepare(queue, size);
            CompletableFuture<Void> running = new CompletableFuture<>();
            CompletableFuture<Void> done = running.thenRunAsync(work);
            long longest = watch(queue, running, done);
            done.join();
            return (double) longest;
        }
    }

    private static long watch(Fixture queue, CompletableFuture<Void> running, CompletableFuture<Void> done) {
        ServiceBusSender sender = queue.client.getQueueSender(BYSTANDER);
        ServiceBusReceiver receiver = queue.client.getQueueReceiver(BYSTANDER);
        Sequence arrivals = new Sequence();
        Runnable roundTrip = () -> {
            sender.sendMessage(PocketbusBroker.order(arrivals.next()).build());
            Fixture.settle(receiver, Fixture.next(receiver), arrivals);
        };
        for (int i = 0; i < ROUND_TRIPS_BEFORE_THE_JOB; i++) {
            timeWithoutCollector(roundTrip);
        }
        running.complete(null);
        long longest = 0;
        do {
            longest = Math.max(longest, timeWithoutCollector(roundTrip));
            LockSupport.parkNanos(PAUSE_NANOS);
        } while (!done.isDone());
        return longest;
    }

    /** Leaving the whole round trip out would hide a job that holds the lock for so long that it meets a collection. */
    private static long timeWithoutCollector(Runnable roundTrip) {
        long collecting = collectorMillis();
        long start = System.nanoTime();
        roundTrip.run();
        long elapsed = System.nanoTime() - start;
        return elapsed - TimeUnit.MILLISECONDS.toNanos(collectorMillis() - collecting);
    }

    private static long collectorMillis() {
        long millis = 0;
        for (GarbageCollectorMXBean collector : COLLECTORS) {
            millis += collector.getCollectionTime();
        }
        return millis;
    }
}
