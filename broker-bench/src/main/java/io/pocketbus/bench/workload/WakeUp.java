package io.pocketbus.bench.workload;

import io.pocketbus.bench.contender.Broker;
import io.pocketbus.bench.contender.Consumer;
import io.pocketbus.bench.contender.Producer;
import io.pocketbus.bench.measure.Sequence;
import io.pocketbus.bench.measure.Trial;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** The nanoseconds from just before a send until a receiver that was already waiting has the message. */
public final class WakeUp implements Trial {
    /** Long enough for the receiver to have gone back to waiting. */
    public static final Duration BRIEFLY = Duration.ofNanos(100_000);

    /** Long enough for a receiver that spins before it parks to have parked. */
    public static final Duration IDLE = Duration.ofMillis(2);

    private final Producer producer;
    private final Consumer consumer;
    private final long pauseNanos;
    private final double quantile;
    private final ExecutorService receiving = Executors.newSingleThreadExecutor();
    private final Sequence arrivals = new Sequence();
    private final Semaphore settled = new Semaphore(0);
    private long arrivedAt;

    public WakeUp(Broker broker, Duration pause, double quantile) throws Exception {
        Broker.Queue queue = broker.queue("orders", false);
        this.producer = queue.producer();
        this.consumer = queue.consumer();
        this.pauseNanos = pause.toNanos();
        this.quantile = quantile;
    }

    @Override
    public double round(Duration length) throws Exception {
        int count = (int) (length.toNanos() / pauseNanos) + 1;
        Future<Integer> receiver = receiving.submit(() -> receive(count));
        LongStream.Builder delays = LongStream.builder();
        for (int i = 0; i < count; i++) {
            pause();
            long sentAt = System.nanoTime();
            producer.send(arrivals.next());
            if (!settled.tryAcquire(Consumer.PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                break;
            }
            delays.add(arrivedAt - sentAt);
        }
        int received = receiver.get();
        return (double) delays.build().sorted().toArray()[(int) (quantile * received)];
    }

    private int receive(int count) throws Exception {
        for (int i = 0; i < count; i++) {
            consumer.receiveAll(1, number -> {
                arrivedAt = System.nanoTime();
                arrivals.accept(number);
            });
            settled.release();
        }
        return count;
    }

    private void pause() {
        long end = System.nanoTime() + pauseNanos;
        while (System.nanoTime() - end < 0) {
            Thread.onSpinWait();
        }
    }
}
