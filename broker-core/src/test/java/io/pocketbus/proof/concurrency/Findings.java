package io.pocketbus.proof.concurrency;

import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;

/** What a soak has met: how often each thing happened, and the first fault. */
public final class Findings {
    /** A soak goes on until each of these that it requires has happened, so that none can quietly drop out of it. */
    public enum Incident {
        COMPLETED,
        DELETED_ON_RECEIPT,
        DEAD_LETTERED,
        EXPIRED,
        ABANDONED,
        LOCK_EXPIRED,
        LOCK_TAKEN_AWAY,
        DELIVERY_TAKEN_BACK,
        WAIT_INTERRUPTED,
        FUTURE_CANCELLED,
        CLOSED_WHILE_IN_USE,
        HANDLED_BY_PROCESSOR,
        KEPT_OVER_A_REOPENING,
        LOCKED_AT_A_REOPENING,
        FINISHED_OVER_AMQP,
        FINISHED_OVER_TLS,
        FINISHED_OVER_WEB_SOCKET,
        FINISHED_OVER_JMS,
        FINISHED_OVER_HTTP,
        FINISHED_IN_A_SESSION,
        COMMITTED,
        SOCKET_CUT,
        CUT_IN_A_TRANSACTION,
        PROCESS_KILLED,
        SENT_UNANSWERED,
        COMPLETED_UNANSWERED,
        DELETED_UNSEEN
    }

    private final Map<Incident, Long> counts = new EnumMap<>(Incident.class);
    private final AtomicReference<Throwable> firstFault = new AtomicReference<>();
    private final Set<Incident> required;

    Findings(Set<Incident> required) {
        this.required = required;
    }

    synchronized void note(Incident incident) {
        counts.merge(incident, 1L, Long::sum);
    }

    synchronized boolean metEveryIncident() {
        return counts.keySet().containsAll(required);
    }

    public synchronized long count(Incident incident) {
        return counts.getOrDefault(incident, 0L);
    }

    void fault(String description) {
        fault(new AssertionError(description));
    }

    void fault(Throwable fault) {
        firstFault.compareAndSet(null, fault);
    }

    boolean hasFault() {
        return firstFault.get() != null;
    }

    void requireNoFault() {
        if (hasFault()) {
            throw new AssertionError("The soak failed with " + firstFault.get() + " after " + this, firstFault.get());
        }
    }

    @Override
    public synchronized String toString() {
        return counts.toString();
    }
}
