package io.pocketbus.spring.listeners;

import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.time.Idleness;
import io.pocketbus.test.Waiting;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.awaitility.core.ConditionTimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jms.listener.DefaultMessageListenerContainer;

/** Makes a test wait for a polling container, until it asks for messages or is being refused for good. */
final class JmsAttachment {
    private static final Logger LOG = LoggerFactory.getLogger(JmsAttachment.class);
    private static final Duration LONGEST_ATTACH = Duration.ofSeconds(30);

    /** Less than a wait's own limit, whose failure could not name the listener. */
    private static final Duration LONGEST_ABSENCE = Duration.ofSeconds(9);

    /** An endpoint stops expecting a request after this long. One that comes later gets as long again to arrive. */
    private static final Duration TRAVEL = Duration.ofMillis(100);

    private static final Duration POLL = Duration.ofMillis(2);

    private final DefaultMessageListenerContainer container;
    private final String destination;
    private final Idleness idleness;
    private final JmsThreads threads;
    private final JmsRecovery recovery;

    /** Until when a late request may be on its way. */
    private volatile long travelsUntil = System.nanoTime();

    private boolean away;
    private long awaySince;
    private long awayInWait;
    private int awayAtProgress;

    JmsAttachment(DefaultMessageListenerContainer container, String destination, Pocketbus bus, Idleness idleness) {
        this.container = container;
        this.destination = destination;
        this.idleness = idleness;
        threads = new JmsThreads(container);
        recovery = new JmsRecovery(container, bus, idleness);
        container.setExceptionListener(recovery);
        container.setBackOff(() -> recovery);
    }

    /** Returns once the consumer is attached. A test need not declare the entities of listeners that it does not use. */
    void await() {
        if (!container.isRunning()) {
            return;
        }
        try {
            Waiting.await()
                    .atMost(LONGEST_ATTACH)
                    .until(() -> threads.areAllServing() || recovery.lastFailure() != null || recovery.isHopeless());
        } catch (ConditionTimeoutException e) {
            throw new IllegalStateException(
                    "The JMS listener on '" + destination + "' has not attached after " + LONGEST_ATTACH.toSeconds()
                            + " seconds.",
                    e);
        }
        JMSException refusal = recovery.lastFailure();
        if (refusal == null || container.isRegisteredWithDestination()) {
            return;
        }
        if (!(refusal instanceof InvalidDestinationException)) {
            throw new IllegalStateException(
                    "The JMS listener on '" + destination + "' was refused. " + refusal.getMessage(), refusal);
        }
        LOG.warn("The JMS listener on '{}' will get nothing. {}", destination, refusal.getMessage());
    }

    /** Notes that the listener is about to return from a call that began then. */
    void handled(long startNanos) {
        recovery.succeeded();
        cameBack(startNanos);
    }

    synchronized boolean findsQuiet() {
        if (!container.isRunning() || recovery.isHopeless()) {
            away = false;
            return true;
        }
        boolean sameAbsence = away && awayInWait == idleness.waits() && awayAtProgress == idleness.progress();
        away = !threads.areAllServing();
        if (!away) {
            recovery.succeeded();
            if (sameAbsence) {
                cameBack(awaySince);
            }
            if (System.nanoTime() - travelsUntil >= 0) {
                return true;
            }
        } else if (!sameAbsence) {
            awaySince = System.nanoTime();
            awayInWait = idleness.waits();
            awayAtProgress = idleness.progress();
        } else if (System.nanoTime() - awaySince >= LONGEST_ABSENCE.toNanos()) {
            throw stuck();
        }
        LockSupport.parkNanos(POLL.toNanos());
        return false;
    }

    private void cameBack(long goneSince) {
        long now = System.nanoTime();
        if (now - goneSince >= TRAVEL.toNanos()) {
            travelsUntil = now + TRAVEL.toNanos();
        }
    }

    private AssertionError stuck() {
        String stuck = "The JMS listener on '" + destination + "' has not asked for a message for "
                + LONGEST_ABSENCE.toSeconds() + " real seconds, so the test cannot tell what it would do. ";
        Thread thread = threads.findAway();
        if (thread == null) {
            return new AssertionError(stuck + "Its container's task executor has given it no thread.");
        }
        Exception place = new Exception("The thread '" + thread.getName() + "' is here.", recovery.lastFailure());
        place.setStackTrace(thread.getStackTrace());
        return new AssertionError(stuck + "The cause shows where it is. Unblock it, or stop its container.", place);
    }
}
