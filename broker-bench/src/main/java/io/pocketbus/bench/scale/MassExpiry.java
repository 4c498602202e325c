package io.pocketbus.bench.scale;

import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.bench.contender.Broker;
import io.pocketbus.bench.contender.Consumer;
import io.pocketbus.bench.contender.PocketbusBroker;
import io.pocketbus.bench.contender.Producer;
import io.pocketbus.bench.measure.Sequence;
import io.pocketbus.bench.measure.Tally;
import io.pocketbus.bench.measure.Trial;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** Many messages, or their locks, expire at the same instant. */
public final class MassExpiry {
    private static final Duration LIFETIME = Duration.ofMinutes(1);
    private static final long BYSTANDER_PAUSE_NANOS = 50_000;

    private final Fixture queue = new Fixture(QueueOptions.builder().defaultMessageTimeToLive(LIFETIME));
    private final ServiceBusReceiver receiver = queue.receiver();
    private final int count;

    public MassExpiry(int count) {
        this.count = count;
    }

    /** The cost for each message that is dropped. */
    public Trial cost() {
        return Trial.costOf(this::sendAndOutlive, this::expire);
    }

    /** The longest round trip on another queue of the namespace, collector pauses included. */
    public Trial stall() throws Exception {
        Broker.Queue bystander = new PocketbusBroker(queue.bus).queue("bystander", false);
        Producer producer = bystander.producer();
        Consumer consumer = bystander.consumer();
        Sequence arrivals = new Sequence();
        return length -> {
            sendAndOutlive();
            CompletableFuture<Integer> expiry = CompletableFuture.supplyAsync(this::expire);
            long longest = 0;
            do {
                long start = System.nanoTime();
                producer.send(arrivals.next());
                consumer.receiveAll(1, arrivals);
                longest = Math.max(longest, System.nanoTime() - start);
                LockSupport.parkNanos(BYSTANDER_PAUSE_NANOS);
            } while (!expiry.isDone());
            expiry.join();
            return (double) longest;
        };
    }

    /** Expires nothing yet, as that waits for a receive. */
    private void sendAndOutlive() {
        queue.send(count);
        queue.time.advance(LIFETIME.plusSeconds(1));
    }

    private int expire() {
        queue.receiveUntilAllHaveExpired(receiver);
        return count;
    }

    /** The cost for each lock that runs out and puts its message back. */
    public static Trial ofLocks(int count) {
        Fixture queue =
                new Fixture(QueueOptions.builder().lockDuration(LIFETIME).maxDeliveryCount(Integer.MAX_VALUE));
        ServiceBusReceiver receiver = queue.receiver();
        queue.send(count);
        Runnable lockAll = () -> {
            for (int i = 0; i < count; i++) {
                Tally.expect(i, PocketbusBroker.numberOf(Fixture.next(receiver)), "the next message's number");
            }
        };
        return Trial.costOf(lockAll, () -> {
            queue.time.advance(LIFETIME);
            // A deadline that nobody waits for is applied by the next operation.
            Tally.expect(count, queue.counts().activeMessageCount(), "the active count");
            return count;
        });
    }
}
