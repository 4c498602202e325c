package io.pocketbus.bench.workload;

import io.pocketbus.bench.contender.Broker;
import io.pocketbus.bench.contender.Consumer;
import io.pocketbus.bench.contender.Order;
import io.pocketbus.bench.contender.Producer;
import io.pocketbus.bench.measure.Tally;
import io.pocketbus.bench.measure.Trial;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/** Producers and consumers on threads of their own. A round gives the messages settled in a second. */
public final class Pipelines implements Trial {
    /** Producers pause at this backlog, so that no contender is measured on how it hoards. */
    private static final int MAX_BACKLOG = 10_000;

    /** Threads share their counts once in this many messages, to keep the harness out of the figure. */
    private static final int CHUNK = 100;

    private static final Duration POLL = Duration.ofMillis(20);

    private final List<Producer> producers = new ArrayList<>();
    private final List<Consumer> consumers = new ArrayList<>();
    private final CompletionService<Tally> threads = new ExecutorCompletionService<>(Executors.newCachedThreadPool());
    private final AtomicLong nextNumber = new AtomicLong();
    private final LongConsumer orderCheck;

    /** So many producers and as many consumers. */
    public static Pipelines onQueue(Broker broker, int pairs) throws Exception {
        Pipelines pipelines = new Pipelines(number -> {});
        pipelines.attach(broker.queue("orders", false), pairs, pairs);
        return pipelines;
    }

    /** One producer that sends to a thousand sessions in turn, each of which must arrive in order. */
    public static Pipelines onSessions(Broker broker, int consumers) throws Exception {
        long[] arrivedInSession = new long[Order.CYCLE];
        Pipelines pipelines = new Pipelines(number -> Tally.expect(
                arrivedInSession[(int) (number % Order.CYCLE)]++, number / Order.CYCLE, "the place in the session"));
        pipelines.attach(broker.queue("orders", true), 1, consumers);
        return pipelines;
    }

    private Pipelines(LongConsumer orderCheck) {
        this.orderCheck = orderCheck;
    }

    private void attach(Broker.Queue queue, int producerCount, int consumerCount) throws Exception {
        for (int i = 0; i < consumerCount; i++) {
            consumers.add(queue.consumer());
        }
        for (int i = 0; i < producerCount; i++) {
            producers.add(queue.producer());
        }
    }

    public long sentSoFar() {
        return nextNumber.get();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The completion service hands each one back.
    public double round(Duration length) throws Exception {
        Round round = new Round(length);
        producers.forEach(producer -> threads.submit(() -> round.produce(producer)));
        consumers.forEach(consumer -> threads.submit(() -> round.consume(consumer)));
        for (int i = 0; i < producers.size() + consumers.size(); i++) {
            threads.take().get();
        }
        return round.rate();
    }

    private final class Round {
        private final long start = System.nanoTime();
        private final long end;
        private final Semaphore room = new Semaphore(MAX_BACKLOG / CHUNK);
        private final AtomicInteger producing = new AtomicInteger(producers.size());
        private final AtomicLong backlog = new AtomicLong();
        private final Tally sent = new Tally();
        private final Tally arrived = new Tally();
        private volatile long lastChunkSettledAt = start;

        Round(Duration length) {
            end = start + length.toNanos();
        }

        Tally produce(Producer producer) throws Exception {
            Tally tally = new Tally();
            do {
                room.acquire();
                backlog.addAndGet(CHUNK);
                long first = nextNumber.getAndAdd(CHUNK);
                for (long number = first; number < first + CHUNK; number++) {
                    producer.send(number);
                    tally.accept(number);
                }
            } while (System.nanoTime() - end < 0 || tally.count() < MAX_BACKLOG / producers.size());
            producing.decrementAndGet();
            return merge(tally, sent);
        }

        Tally consume(Consumer consumer) throws Exception {
            Tally tally = new Tally();
            LongConsumer handler = orderCheck.andThen(tally);
            long reported = 0;
            while (producing.get() > 0 || backlog.get() > 0) {
                boolean busy = consumer.receive(POLL, handler);
                while (busy && tally.count() % CHUNK != 0) {
                    busy = consumer.receive(POLL, handler);
                }
                backlog.addAndGet(reported - tally.count());
                reported = tally.count();
                if (busy) {
                    lastChunkSettledAt = System.nanoTime();
                    room.release();
                } else if (System.nanoTime() - lastChunkSettledAt > Consumer.PATIENCE.toNanos()) {
                    throw Consumer.missing(backlog.intValue());
                }
            }
            return merge(tally, arrived);
        }

        private synchronized Tally merge(Tally part, Tally whole) {
            whole.add(part);
            return whole;
        }

        /** Stops the clock at the last whole chunk, so the consumers' last idle wait is not counted. */
        double rate() {
            arrived.mustMatch(sent);
            return arrived.count() * 1e9 / (lastChunkSettledAt - start);
        }
    }
}
