package io.pocketbus.proof.concurrency;

import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;

/** What a soak has met: how often each thing happened, and the first fault. */
final class Findings {
    /** A soak goes on until each of these has happened, so that none can quietly drop out of it. */
    enum Incident {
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
        HANDLED_BY_PROCESSOR
    }

    private final Map<Incident, Long> counts = new EnumMap<>(Incident.class);
    private final AtomicReference<Throwable> firstFault = new AtomicReference<>();

    synchronized void note(Incident incident) {
        counts.merge(incident, 1L, Long::sum);
    }

    synchronized boolean metEveryIncident() {
        return counts.size() == Incident.values().length;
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
