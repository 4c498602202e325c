package io.pocketbus.core.time;

import java.time.Duration;
import java.util.Set;

/** A test's wait for all handlers to return, while time stands still. */
final class IdleWait extends Wait {
    private final long start = System.nanoTime();
    private final Duration limit;

    IdleWait(Timeline timeline, Duration limit, boolean lenient) {
        super(timeline, lenient);
        this.limit = limit;
    }

    @Override
    void checkLimit(Set<Work> awaited, long stalledNanos) {
        if (System.nanoTime() - start >= Nanos.of(limit)) {
            boolean remote = awaited.stream().anyMatch(work -> work.kind == Work.Kind.GUESSED);
            throw failure(
                    "The namespace was still busy after " + limit + ": "
                            + (remote ? "a remote client holds a lock" : "a handler is blocked")
                            + ", or messages keep coming.",
                    awaited);
        }
    }
}
