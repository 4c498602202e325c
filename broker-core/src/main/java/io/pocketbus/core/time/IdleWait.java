package io.pocketbus.core.time;

import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A test's wait for all handlers to return, while time stands still. */
final class IdleWait extends Wait {
    private final long start = System.nanoTime();
    private final Duration limit;
    private final @Nullable Duration handlerWait;
    private final boolean passesGuesses;

    IdleWait(Activities activities, Duration limit, @Nullable Duration handlerWait, boolean passesGuesses) {
        super(activities);
        this.limit = limit;
        this.handlerWait = handlerWait;
        this.passesGuesses = passesGuesses;
    }

    @Override
    boolean isFor(Work work) {
        return true;
    }

    @Override
    @Nullable
    Duration handlerWait() {
        return handlerWait;
    }

    @Override
    boolean passesGuesses() {
        return passesGuesses;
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
