package io.pocketbus.bench.workload;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.pocketbus.bench.contender.Broker;
import io.pocketbus.bench.contender.Contender;
import io.pocketbus.bench.contender.Durable;
import io.pocketbus.bench.contender.Order;
import io.pocketbus.bench.contender.Producer;
import io.pocketbus.bench.measure.Resources;
import io.pocketbus.bench.measure.Sequence;
import io.pocketbus.bench.measure.Trial;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;

/** Workloads of contenders with files, which go under {@code java.io.tmpdir}. */
public final class OnDisk {
    private static final int PAIRS = 8;
    private static final int BACKLOG = 1_000_000;
    private static final int FILLING_BATCH = 500;

    private final Trial trial;
    private final LongSupplier messagesSoFar;

    private OnDisk(Trial trial, LongSupplier messagesSoFar) {
        this.trial = trial;
        this.messagesSoFar = messagesSoFar;
    }

    /** Sets up the workload that a use stands for. */
    public static OnDisk of(Durable use, Contender contender) throws Exception {
        Broker broker = use.start(contender, Resources.directory());
        Resources.closeAfterRow(broker::stop);
        if (use == Durable.MANY_THREADS) {
            Pipelines pipelines = Pipelines.onQueue(broker, PAIRS);
            return new OnDisk(pipelines, pipelines::sentSoFar);
        }
        Trial.Step step = use == Durable.BATCHES
                ? OneThread.batches(broker.queue("orders", false), 0)
                : OneThread.roundTrips(broker, 0);
        AtomicLong count = new AtomicLong();
        Trial.Step counted = () -> {
            int messages = step.run();
            count.addAndGet(messages);
            return messages;
        };
        return new OnDisk(Trial.rateOf(counted), count::get);
    }

    public Trial rate() {
        return trial;
    }

    /** Counts the syncs with the flight recorder, which shows that every contender keeps the same promise. */
    public Trial syncsPerMessage() throws IOException {
        Path events = Resources.directory().resolve("syncs.jfr");
        return length -> {
            long before = messagesSoFar.getAsLong();
            try (Recording recording = new Recording()) {
                recording.enable("jdk.FileForce").withThreshold(Duration.ZERO).withoutStackTrace();
                recording.start();
                trial.round(length);
                recording.stop();
                recording.dump(events);
            }
            return (double) RecordingFile.readAllEvents(events).size() / (messagesSoFar.getAsLong() - before);
        };
    }

    /** Writes and syncs, in a file that already has its size, and does nothing else. */
    public static Trial bareSync() throws IOException {
        int slots = 4096;
        FileChannel file = FileChannel.open(Resources.directory().resolve("bare"), CREATE, WRITE);
        file.write(ByteBuffer.allocate(slots * Order.BODY_SIZE));
        ByteBuffer body = ByteBuffer.allocateDirect(Order.BODY_SIZE);
        return Trial.costOf(() -> {
            for (long slot = 0; slot < slots; slot++) {
                file.write(body.clear(), slot * Order.BODY_SIZE);
                file.force(false);
            }
            return slots;
        });
    }

    /** Gives the time from starting on a directory of a million messages until the first of them is settled. */
    public static Trial reopening(Contender contender) throws Exception {
        Path directory = Resources.directory();
        Broker filling = Durable.BACKLOG.start(contender, directory);
        Producer producer = filling.queue("orders", false).producer();
        for (int first = 0; first < BACKLOG; first += FILLING_BATCH) {
            producer.sendBatch(first, FILLING_BATCH);
        }
        filling.stop();
        Sequence arrivals = new Sequence();
        return length -> {
            System.gc();
            long start = System.nanoTime();
            Broker broker = Durable.BACKLOG.start(contender, directory);
            broker.queue("orders", false).consumer().receiveAll(1, arrivals);
            long nanos = System.nanoTime() - start;
            broker.stop();
            return nanos;
        };
    }
}
