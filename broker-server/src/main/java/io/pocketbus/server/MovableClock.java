package io.pocketbus.server;

import io.pocketbus.core.VirtualTime;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** A time that keeps pace with the real clock, and that the explorer can move forward besides. */
final class MovableClock implements AutoCloseable {
    private static final Duration TICK = Duration.ofMillis(5);

    private final VirtualTime time;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread ticker = new Thread(task, "pocketbus-clock");
        ticker.setDaemon(true);
        return ticker;
    });
    private final long createdAt = System.nanoTime();
    private long ticked;

    /** Creates a clock that stands still, so far behind the real one, until it is started. */
    MovableClock(Duration behind) {
        // Like the real clock, this one waits for no consumer.
        time = VirtualTime.startingAt(Instant.now().minus(behind)).blockedHandlerWait(Duration.ZERO);
    }

    VirtualTime time() {
        return time;
    }

    void start() {
        var unused = thread.scheduleWithFixedDelay(this::tick, 0, TICK.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        thread.shutdown();
    }

    private void tick() {
        long elapsed = System.nanoTime() - createdAt;
        Duration step = Duration.ofNanos(elapsed - ticked);
        ticked = elapsed;
        time.advance(step);
    }
}
