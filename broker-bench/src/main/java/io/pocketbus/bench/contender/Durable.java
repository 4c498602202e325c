package io.pocketbus.bench.contender;

import io.pocketbus.core.Pocketbus;
import java.nio.file.Path;

/** How a contender with files is used. Each makes the same promise: a send or a settlement is synced before it returns. */
public enum Durable {
    /** One message at a time, on one thread. */
    ONE_THREAD,
    /** One message at a time, on many threads, each with a connection of its own. */
    MANY_THREADS,
    /** A batch is sent in one step, and settled in one transaction. */
    BATCHES,
    /** As {@link #BATCHES}, for a backlog that a contender may leave on disk. */
    BACKLOG;

    /** Starts a contender on a directory, with whatever that holds. */
    public Broker start(Contender contender, Path directory) throws Exception {
        return switch (contender) {
            case POCKETBUS ->
                new PocketbusBroker(Pocketbus.builder().storage(directory).build(), inBatches());
            case ARTEMIS -> new DurableArtemis(directory, this);
            case CLASSIC -> new DurableClassic(directory, this);
        };
    }

    boolean inBatches() {
        return this == BATCHES || this == BACKLOG;
    }
}
