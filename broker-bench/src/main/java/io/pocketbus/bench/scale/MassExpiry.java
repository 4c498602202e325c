package io.pocketbus.bench.scale;

import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.bench.contender.PocketbusBroker;
import io.pocketbus.bench.measure.Tally;
import io.pocketbus.bench.measure.Trial;
import java.time.Duration;

/** Many messages, or their locks, expire at the same instant. */
public final class MassExpiry {
    private static final Duration LIFETIME = Duration.ofMinutes(1);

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
