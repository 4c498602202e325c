package io.pocketbus.amqp.messages;

import io.pocketbus.core.hooks.RemoteClients;
import io.pocketbus.spi.Connection;
import io.pocketbus.spi.Scheduler;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Every time that goes to a client passes through here, since a namespace's clock need not be its client's. The times
 * that clients give are shifted by the namespace's hooks, for every protocol alike.
 */
public final class ClientClock {
    private final Scheduler namespace;
    private final RemoteClients clients;

    /** Creates the translation for a client of the namespace. */
    public ClientClock(Connection broker) {
        namespace = broker.scheduler();
        clients = RemoteClients.behind(broker);
    }

    /** Returns the end of a lock for an SDK, which plans renewals by the real clock: the real now plus what remains. */
    public Instant deadlineForClient(Instant deadline) {
        return clients.toClock(Clock.systemUTC(), deadline);
    }

    /** Does the same for a message that is being delivered, and tells the test kit the lock's true end. */
    Instant deadlineForClient(Instant deadline, @Nullable UUID lockToken) {
        if (lockToken != null) {
            clients.noteLock(lockToken, deadline);
        }
        return deadlineForClient(deadline);
    }

    /** Returns the time on the application's clock that is as far ahead as a deadline is of a time on the real clock. */
    public Instant deadlineFromClient(Instant deadline, Instant realNow) {
        return namespace.isVirtual() ? toClient(namespace.now().plus(Duration.between(realNow, deadline))) : deadline;
    }

    /** Returns a time for the application, such as an enqueued time, on the clock that it reads. */
    public Instant toClient(Instant time) {
        return clients.toApplicationClock(time);
    }
}
