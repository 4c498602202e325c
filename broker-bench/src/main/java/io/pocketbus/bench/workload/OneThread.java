package io.pocketbus.bench.workload;

import io.pocketbus.bench.contender.Broker;
import io.pocketbus.bench.contender.Consumer;
import io.pocketbus.bench.contender.Filter;
import io.pocketbus.bench.contender.Order;
import io.pocketbus.bench.contender.Producer;
import io.pocketbus.bench.measure.Sequence;
import io.pocketbus.bench.measure.Tally;
import io.pocketbus.bench.measure.Trial.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Workloads in which one thread sends and then receives. Each step returns how many messages it sent. */
public final class OneThread {
    private static final int BATCH = 100;

    private OneThread() {}

    /** Sends a message, and receives and settles the oldest, on a queue that already holds a backlog. */
    public static Step roundTrips(Broker broker, int backlog) throws Exception {
        Broker.Queue queue = broker.queue("orders", false);
        Producer producer = queue.producer();
        Consumer consumer = queue.consumer();
        for (int i = 0; i < backlog; i++) {
            producer.send(i);
        }
        Sequence arrivals = new Sequence();
        return () -> {
            for (int i = 0; i < BATCH; i++) {
                producer.send(arrivals.next() + backlog);
                consumer.receiveAll(1, arrivals);
            }
            return BATCH;
        };
    }

    /** As {@link #roundTrips}, a hundred at a time. */
    public static Step batches(Broker.Queue queue, int backlog) throws Exception {
        Producer producer = queue.producer();
        Consumer consumer = queue.consumer();
        for (int first = 0; first < backlog; first += BATCH) {
            producer.sendBatch(first, BATCH);
        }
        Sequence arrivals = new Sequence();
        return () -> {
            producer.sendBatch(arrivals.next() + backlog, BATCH);
            consumer.receiveAll(BATCH, arrivals);
            return BATCH;
        };
    }

    /** Sends a burst of messages to a topic one by one, then empties each subscription. */
    public static Step publishing(Broker broker, int subscriptions, IntFunction<Filter> filters, int burst)
            throws Exception {
        Broker.Topic topic = broker.topic("events");
        List<Consumer> consumers = new ArrayList<>();
        List<Subscriber> subscribers = new ArrayList<>();
        for (int i = 0; i < subscriptions; i++) {
            Filter filter = filters.apply(i);
            int[] due = IntStream.range(0, burst).filter(filter::matches).toArray();
            Consumer consumer = topic.subscribe("subscription-" + i, filter);
            consumers.add(consumer);
            if (due.length > 0) {
                subscribers.add(new Subscriber(consumer, due));
            }
        }
        Producer producer = topic.producer();
        Step step = new Step() {
            private long first;

            @Override
            public int run() throws Exception {
                for (int i = 0; i < burst; i++) {
                    producer.send(first + i);
                }
                for (Subscriber subscriber : subscribers) {
                    subscriber.receiveBurst(first);
                }
                first += Order.CYCLE;
                return burst;
            }
        };
        // A step reads only what is due, and waiting for more would be timed. So look for strays once, beforehand.
        step.run();
        for (Consumer consumer : consumers) {
            consumer.receive(Duration.ofMillis(1), number -> {
                throw new IllegalStateException("Order " + number + " reached a subscription that it was not due in.");
            });
        }
        return step;
    }

    private static final class Subscriber {
        private final Consumer consumer;
        private final int[] offsetsInBurst;
        private final Tally due = new Tally();
        private final Tally arrived = new Tally();

        Subscriber(Consumer consumer, int[] offsetsInBurst) {
            this.consumer = consumer;
            this.offsetsInBurst = offsetsInBurst;
        }

        void receiveBurst(long first) throws Exception {
            for (int offset : offsetsInBurst) {
                due.accept(first + offset);
            }
            consumer.receiveAll(offsetsInBurst.length, arrived);
            arrived.mustMatch(due);
        }
    }
}
