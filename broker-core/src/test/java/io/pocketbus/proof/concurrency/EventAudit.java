package io.pocketbus.proof.concurrency;

import io.pocketbus.core.BrokerEvent;
import io.pocketbus.proof.concurrency.Findings.Incident;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * The broker's side of the story. Events come in the order they happened, so this check is exact where a {@link Ledger}
 * must allow for slow threads: only an available message is delivered, and it is the oldest of its session or queue.
 */
final class EventAudit implements Consumer<BrokerEvent> {
    private final Findings findings;
    private final Map<String, Place> places = new HashMap<>();
    private final AtomicLong departures = new AtomicLong();

    EventAudit(Map<Source, Ledger> ledgers, Findings findings) {
        this.findings = findings;
        ledgers.forEach((source, ledger) -> {
            Place main = new Place(ledger, source.hasSessions, null);
            places.put(source.path(), main);
            places.put(source.deadLetterPath(), new Place(ledger, false, main));
        });
    }

    /** Returns how many messages the events so far have taken out of the namespace. */
    long departures() {
        return departures.get();
    }

    @Override
    public void accept(BrokerEvent event) {
        if (!event.entityPath().equals(Source.TOPIC)
                && !places.get(event.entityPath()).allows(event)) {
            findings.fault("This event cannot follow the ones before it: " + event);
        }
    }

    private final class Place {
        private final Ledger ledger;
        private final boolean hasSessions;
        private final Place deadLettersOf;
        private final Map<String, NavigableSet<Long>> availableBySession = new HashMap<>();
        private final Set<Long> locked = new HashSet<>();

        Place(Ledger ledger, boolean hasSessions, Place deadLettersOf) {
            this.ledger = ledger;
            this.hasSessions = hasSessions;
            this.deadLettersOf = deadLettersOf;
        }

        boolean allows(BrokerEvent event) {
            Long number = event.sequenceNumber();
            NavigableSet<Long> available = availableWith(event);
            return switch (event.kind()) {
                case ACCEPTED, COPIED -> available.add(number);
                case LOCKED -> number.equals(available.pollFirst()) && locked.add(number);
                case LOCK_RENEWED -> locked.contains(number);
                case RECEIVED_AND_DELETED -> depart(number.equals(available.pollFirst()));
                case COMPLETED -> depart(locked.remove(number));
                case ABANDONED -> unlock(event, Incident.ABANDONED);
                case LOCK_EXPIRED -> unlock(event, Incident.LOCK_EXPIRED);
                case LOCK_LOST -> unlock(event, Incident.LOCK_TAKEN_AWAY);
                case RELEASED -> locked.contains(number) ? unlock(event, Incident.DELIVERY_TAKEN_BACK) : restore(event);
                case EXPIRED -> expire(event);
                case DEAD_LETTERED -> deadLettersOf.giveUp(event) && available.add(number);
                case DIALECTS_DIFFER -> true;
                default -> false;
            };
        }

        private NavigableSet<Long> availableWith(BrokerEvent event) {
            return availableBySession.computeIfAbsent(
                    hasSessions ? event.message().sessionId() : "", id -> new TreeSet<>());
        }

        private boolean depart(boolean wasThere) {
            departures.incrementAndGet();
            return wasThere;
        }

        private boolean unlock(BrokerEvent event, Incident how) {
            findings.note(how);
            return locked.remove(event.sequenceNumber()) && availableWith(event).add(event.sequenceNumber());
        }

        private boolean restore(BrokerEvent event) {
            findings.note(Incident.DELIVERY_TAKEN_BACK);
            ledger.restored(Integer.parseInt(event.message().messageId()));
            departures.decrementAndGet();
            return availableWith(event).add(event.sequenceNumber());
        }

        /** No receiver sees a message that is dropped, so this is where the ledger learns of it. */
        private boolean expire(BrokerEvent event) {
            ledger.end(Integer.parseInt(event.message().messageId()), Incident.EXPIRED);
            boolean couldExpire = hasSessions || event.message().timeToLive() != null;
            return depart(availableWith(event).remove(event.sequenceNumber())) && couldExpire;
        }

        private boolean giveUp(BrokerEvent event) {
            return locked.remove(event.sequenceNumber()) || availableWith(event).remove(event.sequenceNumber());
        }
    }
}
