package io.pocketbus.bench.workload;

import io.pocketbus.bench.contender.Broker;
import io.pocketbus.bench.contender.Consumer;
import io.pocketbus.bench.contender.Contender;
import io.pocketbus.bench.contender.Contender.Threads;
import io.pocketbus.bench.contender.Order;
import io.pocketbus.bench.contender.Producer;
import io.pocketbus.bench.measure.Jvm;
import io.pocketbus.bench.measure.Sequence;
import io.pocketbus.bench.measure.Trial;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.util.List;

/** Workloads that start a broker of their own in each round. */
public final class Lifecycle {
    private static final int QUEUED_MESSAGES = 100_000;

    private Lifecycle() {}

    /** Nanoseconds from the first line of {@code main}, in a JVM without options, to the first settled message. */
    public static Trial coldStart(Contender contender) {
        return length -> {
            try (Jvm jvm = new Jvm(List.of(), contender.libraries(), Lifecycle.class.getName(), contender.name())) {
                return Double.parseDouble(jvm.nextAnswer());
            }
        };
    }

    /** The fresh JVM of {@link #coldStart}. */
    public static void main(String[] arguments) throws Exception {
        Jvm.exitOnFailure();
        long start = System.nanoTime();
        Broker broker = startAndSettleOne(Contender.valueOf(arguments[0]));
        Jvm.answer(System.nanoTime() - start);
        broker.stop();
    }

    private static Broker startAndSettleOne(Contender contender) throws Exception {
        Broker broker = contender.start(Threads.ONE);
        Broker.Queue queue = broker.queue("orders", false);
        Consumer consumer = queue.consumer();
        queue.producer().send(0);
        consumer.receiveAll(1, new Sequence());
        return broker;
    }

    /** Bytes of heap that a queued message holds beyond its body. */
    public static Trial footprint(Contender contender) {
        return length -> {
            Broker broker = contender.start(Threads.ONE);
            Broker.Queue queue = broker.queue("orders", false);
            Producer producer = queue.producer();
            long before = liveHeap();
            for (int i = 0; i < QUEUED_MESSAGES; i++) {
                producer.send(i);
            }
            producer.flush();
            long growth = liveHeap() - before;
            queue.consumer().receiveAll(QUEUED_MESSAGES, new Sequence());
            broker.stop();
            return (double) growth / QUEUED_MESSAGES - Order.BODY_SIZE;
        };
    }

    private static long liveHeap() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        memory.gc();
        return memory.getHeapMemoryUsage().getUsed();
    }
}
