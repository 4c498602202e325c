package io.pocketbus.spring.listeners;

import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.time.Idleness;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.springframework.jms.listener.DefaultMessageListenerContainer;

/**
 * Follows a container that opens a consumer for each receive, as one with a transaction manager does. In between, the
 * namespace sees no consumer at all, so the container counts as busy for as long as its queue has a message for it.
 */
final class JmsPolls {
    /** It may be unable to connect, or have a selector that leaves the message. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private static final Duration POLL = Duration.ofMillis(2);

    private final DefaultMessageListenerContainer container;
    private final Pocketbus bus;
    private final Idleness idleness;
    private boolean waiting;
    private long waitingSince;
    private int seenProgress;

    JmsPolls(DefaultMessageListenerContainer container, Pocketbus bus, Idleness idleness) {
        this.container = container;
        this.bus = bus;
        this.idleness = idleness;
    }

    synchronized boolean findsQuiet() {
        if (!container.isRunning() || !hasMessages()) {
            waiting = false;
            return true;
        }
        if (!waiting || seenProgress != idleness.progress()) {
            waiting = true;
            waitingSince = System.nanoTime();
            seenProgress = idleness.progress();
        }
        if (System.nanoTime() - waitingSince >= PATIENCE.toNanos()) {
            return true;
        }
        LockSupport.parkNanos(POLL.toNanos());
        return false;
    }

    private boolean hasMessages() {
        String queue = container.isPubSubDomain() ? null : container.getDestinationName();
        try {
            return queue != null && bus.figures(queue).available() > 0;
        } catch (MessagingEntityNotFoundException undeclared) {
            return false;
        }
    }
}
