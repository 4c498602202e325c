package io.pocketbus.amqp.messages;

import io.pocketbus.spi.Scheduler;
import java.time.Duration;
import java.time.Instant;

/** Every time that crosses the wire passes through here, since a namespace's clock need not be its client's. */
public final class ClientClock {
    private final Scheduler namespace;

    /** Creates the translation for a client of the namespace. */
    public ClientClock(Scheduler namespace) {
        this.namespace = namespace;
    }

    /** Returns the end of a lock for an SDK, which plans renewals by the real clock: the real now plus what remains. */
    public Instant deadlineForClient(Instant deadline) {
        return namespace.isVirtual() ? Instant.now().plus(Duration.between(namespace.now(), deadline)) : deadline;
    }

    /** Returns a time for the application, such as an enqueued time. It reads the namespace's own. */
    public Instant toClient(Instant time) {
        return time;
    }

    /** Returns a time that the application gave, such as a scheduled time. It gives the namespace's own. */
    public Instant toNamespace(Instant time) {
        return time;
    }
}
