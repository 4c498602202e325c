package io.pocketbus.spring.listeners;

import jakarta.jms.ExceptionListener;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jms.listener.DefaultMessageListenerContainer;

/** Hastens a polling container's recovery, and follows whether it has its consumer, of which it publishes no event. */
final class JmsAttachment implements ExceptionListener {
    private static final Logger LOG = LoggerFactory.getLogger(JmsAttachment.class);
    private static final Duration LONGEST_ATTACH = Duration.ofSeconds(30);
    private static final Duration LONGEST_RECOVERY = Duration.ofSeconds(3);
    private static final Duration POLL = Duration.ofMillis(2);

    /** In place of Spring's five real seconds, which every refusal and injected fault would cost. */
    private static final Duration RECOVERY_INTERVAL = Duration.ofMillis(50);

    private final DefaultMessageListenerContainer container;
    private final String destination;
    private final @Nullable ExceptionListener own;
    private volatile @Nullable JMSException lastFailure;
    private boolean wasAttached;
    private long missingSince;

    JmsAttachment(DefaultMessageListenerContainer container, String destination) {
        this.container = container;
        this.destination = destination;
        own = container.getExceptionListener();
        container.setRecoveryInterval(RECOVERY_INTERVAL.toMillis());
    }

    @Override
    public void onException(JMSException failure) {
        lastFailure = failure;
        // A missing entity will not come back soon, and each attempt is logged.
        container.setRecoveryInterval(
                failure instanceof InvalidDestinationException
                        ? DefaultMessageListenerContainer.DEFAULT_RECOVERY_INTERVAL
                        : RECOVERY_INTERVAL.toMillis());
        if (own != null) {
            own.onException(failure);
        }
    }

    /** Returns once the consumer is attached. A test need not declare the entities of listeners that it does not use. */
    void await() {
        if (!container.isRunning()) {
            return;
        }
        try {
            Awaitility.await()
                    .pollInSameThread()
                    .dontCatchUncaughtExceptions()
                    .pollInterval(POLL)
                    .atMost(LONGEST_ATTACH)
                    .until(() -> container.isRegisteredWithDestination() || lastFailure != null);
        } catch (ConditionTimeoutException e) {
            throw new IllegalStateException(
                    "The JMS listener on '" + destination + "' has not attached after " + LONGEST_ATTACH.toSeconds()
                            + " seconds.",
                    e);
        }
        JMSException refusal = lastFailure;
        if (refusal == null || container.isRegisteredWithDestination()) {
            var unused = findsQuiet();
        } else if (refusal instanceof InvalidDestinationException) {

            LOG.warn("The JMS listener on '{}' will get nothing. {}", destination, refusal.getMessage());
        } else {
            throw new IllegalStateException(
                    "The JMS listener on '" + destination + "' was refused. " + refusal.getMessage(), refusal);
        }
    }

    /** Makes a test wait, for a while, for a container that has lost its consumer and is getting another. */
    synchronized boolean findsQuiet() {
        boolean attached = container.isRegisteredWithDestination();
        if (attached || !wasAttached || !container.isRunning()) {
            wasAttached = attached;
            missingSince = 0;
            if (attached) {
                lastFailure = null;
            }
            return true;
        }
        missingSince = missingSince == 0 ? System.nanoTime() : missingSince;
        wasAttached = System.nanoTime() - missingSince < LONGEST_RECOVERY.toNanos();
        LockSupport.parkNanos(POLL.toNanos());
        return false;
    }
}
