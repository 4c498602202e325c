package io.pocketbus.spring.listeners;

import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.time.Idleness;
import jakarta.jms.ExceptionListener;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.jms.listener.DefaultMessageListenerContainer;
import org.springframework.util.backoff.BackOffExecution;

/**
 * Hastens a polling container's recovery, which would cost five real seconds for each refusal and injected fault. A
 * container that keeps being refused rests, and tries once more for each wait that it might change.
 */
final class JmsRecovery implements ExceptionListener, BackOffExecution {
    private static final int MOST_FRUITLESS_ATTEMPTS = 10;
    private static final long SHORT_PAUSE_MILLIS = 50;
    private static final Duration REST = Duration.ofMillis(DefaultMessageListenerContainer.DEFAULT_RECOVERY_INTERVAL);
    private static final Duration POLL = Duration.ofMillis(10);

    private final DefaultMessageListenerContainer container;
    private final Pocketbus bus;
    private final Idleness idleness;
    private final @Nullable ExceptionListener own;
    private final AtomicInteger fruitless = new AtomicInteger();
    private volatile @Nullable JMSException lastFailure;

    /** While the container rests, tells whether another attempt would end as the last one did. */
    private volatile @Nullable BooleanSupplier stillHopeless;

    private volatile long waitOfLastAttempt = -1;
    private volatile String entitiesAtLastAttempt = "";

    JmsRecovery(DefaultMessageListenerContainer container, Pocketbus bus, Idleness idleness) {
        this.container = container;
        this.bus = bus;
        this.idleness = idleness;
        own = container.getExceptionListener();
    }

    @Override
    public void onException(JMSException failure) {
        lastFailure = failure;
        if (own != null) {
            own.onException(failure);
        }
    }

    @Override
    public long nextBackOff() {
        boolean refusedForGood = fruitless.incrementAndGet() >= MOST_FRUITLESS_ATTEMPTS;
        String entities = entitiesAtLastAttempt;
        long wait = waitOfLastAttempt;
        if (lastFailure instanceof InvalidDestinationException) {
            // Each attempt is logged, and a test need not declare the entities of listeners that it does not use.
            rest(() -> entities.equals(entities()));
        } else if (refusedForGood) {
            rest(() -> wait == idleness.waits());
        }
        entitiesAtLastAttempt = entities();
        waitOfLastAttempt = idleness.waits();
        return refusedForGood ? 1 : SHORT_PAUSE_MILLIS;
    }

    /** Tells whether the container is being refused, and would be again if it tried now. */
    boolean isHopeless() {
        BooleanSupplier hopeless = stillHopeless;
        return hopeless != null && hopeless.getAsBoolean();
    }

    @Nullable
    JMSException lastFailure() {
        return lastFailure;
    }

    /** Notes that the container has been served. */
    void succeeded() {
        fruitless.set(0);
        lastFailure = null;
    }

    private String entities() {
        try {
            return bus.configJson();
        } catch (IllegalStateException closed) {
            return "";
        }
    }

    private void rest(BooleanSupplier hopeless) {
        long start = System.nanoTime();
        long seenWait = -1;
        stillHopeless = hopeless;
        while (container.isRunning() && System.nanoTime() - start < REST.toNanos()) {
            if (seenWait != idleness.waits()) {
                seenWait = idleness.waits();
                if (!hopeless.getAsBoolean()) {
                    break;
                }
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
        stillHopeless = null;
    }
}
