package io.pocketbus.bench.scale;

import static io.pocketbus.bench.contender.PocketbusBroker.numberOf;
import static io.pocketbus.bench.contender.PocketbusBroker.order;

import io.pocketbus.ProcessorOptions;
import io.pocketbus.Retry;
import io.pocketbus.ServiceBusProcessor;
import io.pocketbus.SessionProcessorOptions;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.bench.measure.Tally;
import io.pocketbus.bench.measure.Trial;
import java.time.Duration;
import java.util.function.Function;

/** The cost of a message, when a processor empties a queue of so many. Filling it is not timed. */
public final class Processors {
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private Processors() {}

    /** Every message is the only one of its session. */
    public static Trial sessions(int count) {
        Fixture queue = new Fixture(QueueOptions.builder().requiresSession(true));
        return emptying(
                queue,
                count,
                arrivals -> queue.client.getQueueSessionProcessor(
                        Fixture.QUEUE,
                        SessionProcessorOptions.builder()
                                .maxConcurrentSessions(1)
                                .onMessage(context -> {
                                    arrivals.accept(numberOf(context.message()));
                                    context.releaseSession();
                                })
                                .build()));
    }

    /** Every message fails once, and all wait for their retry at the same time. */
    public static Trial retries(int count) {
        Fixture queue = new Fixture();
        return emptying(
                queue,
                count,
                arrivals -> queue.client.getQueueProcessor(
                        Fixture.QUEUE,
                        ProcessorOptions.builder()
                                .retry(Retry.exponential(PAUSE, PAUSE)
                                        .withJitter(0)
                                        .withMaxWaitingMessages(count + 1))
                                .onMessage(context -> {
                                    if (context.message().deliveryCount() == 0) {
                                        throw new IllegalStateException("Not yet.");
                                    }
                                    arrivals.accept(numberOf(context.message()));
                                })
                                .onError(context -> {})
                                .build()));
    }

    private static Trial emptying(Fixture queue, int count, Function<Tally, ServiceBusProcessor> processors) {
        Tally sent = new Tally();
        Tally arrived = new Tally();
        Runnable fill = () -> {
            for (int i = 0; i < count; i++) {
                queue.sender.sendMessage(order(i).sessionId("session-" + i).build());
                sent.accept(i);
            }
        };
        return Trial.costOf(fill, () -> {
            try (ServiceBusProcessor processor = processors.apply(arrived)) {
                processor.start();
                queue.time.advance(PAUSE);
            }
            arrived.mustMatch(sent);
            return count;
        });
    }
}
