package io.pocketbus.bench.scale;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.bench.measure.Tally;
import io.pocketbus.bench.measure.Trial;
import io.pocketbus.core.Pocketbus;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Threads that do nothing but large jobs: each sends a batch to its own topics, then purges them. An item is a copy. */
public final class WideTopics implements Trial.Step {
    private static final int SUBSCRIPTIONS = 100;
    private static final List<ServiceBusMessage> BATCH = Collections.nCopies(100, ServiceBusMessage.of("x"));
    private static final int BATCHES_A_TOPIC = 10;

    private final Pocketbus bus = Pocketbus.create();
    private final ExecutorService pool = Executors.newCachedThreadPool();
    private final List<Callable<Integer>> workers;

    public WideTopics(int threads, int topicsEach) {
        workers = IntStream.range(0, threads)
                .mapToObj(thread -> IntStream.range(0, topicsEach)
                        .mapToObj(i -> createTopic("topic-" + thread + "-" + i))
                        .toList())
                .<Callable<Integer>>map(topics -> () -> work(topics))
                .toList();
    }

    @Override
    public int run() throws Exception {
        int copies = 0;
        for (Future<Integer> worker : pool.invokeAll(workers)) {
            copies += worker.get();
        }
        return copies;
    }

    private String createTopic(String name) {
        bus.admin().createTopic(name);
        IntStream.range(0, SUBSCRIPTIONS).forEach(i -> bus.admin().createSubscription(name, "s" + i));
        return name;
    }

    private int work(List<String> topics) {
        int copies = SUBSCRIPTIONS * BATCH.size();
        for (int i = 0; i < BATCHES_A_TOPIC; i++) {
            topics.forEach(topic -> bus.client().getTopicSender(topic).sendMessages(BATCH));
            topics.forEach(topic -> Tally.expect(copies, bus.purge(topic), "the number of copies"));
        }
        return BATCHES_A_TOPIC * topics.size() * copies;
    }
}
