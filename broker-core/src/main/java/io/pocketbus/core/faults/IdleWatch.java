package io.pocketbus.core.faults;

import io.pocketbus.spi.Connection;
import io.pocketbus.spi.Scheduler;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Reports the connections that have had no traffic for ten minutes, after which Azure closes them (LCK-10). */
final class IdleWatch {
    private static final Duration LIMIT = Duration.ofMinutes(10);

    private final Scheduler scheduler;
    private final Consumer<Connection> onIdle;
    private final Map<Connection, Scheduler.Cancellable> timers = new HashMap<>();
    private boolean stopped;

    IdleWatch(Scheduler scheduler, Consumer<Connection> onIdle) {
        this.scheduler = scheduler;
        this.onIdle = onIdle;
    }

    /** Starts the connection's ten minutes again. It is safe to call from inside the engine. */
    synchronized void noteTraffic(Connection connection) {
        if (!stopped) {
            Scheduler.Cancellable earlier =
                    timers.put(connection, scheduler.schedule(LIMIT, Scheduler.Phase.BROKER, () -> expire(connection)));
            if (earlier != null) {
                earlier.cancel();
            }
        }
    }

    synchronized void stop() {
        stopped = true;
        timers.values().forEach(Scheduler.Cancellable::cancel);
        timers.clear();
    }

    private void expire(Connection connection) {
        synchronized (this) {
            timers.remove(connection);
        }
        onIdle.accept(connection);
    }
}
