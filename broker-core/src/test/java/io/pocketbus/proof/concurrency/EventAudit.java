package io.pocketbus.proof.concurrency;

import static org.awaitility.Awaitility.await;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.HeldMessage;
import io.pocketbus.core.ListenerRegistration;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.proof.concurrency.Findings.Incident;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * The broker's side of the story. Events come in the order they happened, so this check is exact where a {@link Ledger}
 * must allow for slow threads: only an available message is delivered, and it is the oldest of its session or queue.
 */
final class EventAudit implements Consumer<BrokerEvent> {
    private final Findings findings;
    private final Map<String, Place> places = new HashMap<>();
    private final AtomicLong arrivals = new AtomicLong();
    private final AtomicLong departures = new AtomicLong();
    private final Semaphore markers = new Semaphore(0);

    EventAudit(Map<Source, Ledger> ledgers, Findings findings) {
        this.findings = findings;
        ledgers.forEach((source, ledger) -> {
            Place main = new Place(source.path(), ledger, source.hasSessions, null);
            places.put(source.path(), main);
            places.put(source.deadLetterPath(), new Place(source.deadLetterPath(), ledger, false, main));
        });
    }

    /** Returns how many messages the events so far have taken out of the namespace. */
    long departures() {
        return departures.get();
    }

    long backlog() {
        return arrivals.get() - departures.get();
    }

    /** Checks that the namespace holds what the events so far have left, and listens to it. Nobody may be using it. */
    ListenerRegistration follow(Pocketbus bus) {
        if (backlog() > 0) {
            // Nothing is locked, so after this no event can come between the look and the listener.
            Instant allExpired = Instant.now().plus(Soak.LONGEST_TIME_TO_LIVE);
            await().pollInterval(Soak.LONGEST_TIME_TO_LIVE)
                    .until(() -> Instant.now().isAfter(allExpired));
        }
        for (Source source : Source.values()) {
            reopen(bus, source);
        }
        return bus.addListener(this);
    }

    /** Returns once every event so far has been heard, which it knows by causing one more. */
    void catchUp(Pocketbus bus) {
        try (ServiceBusClient client = bus.client()) {
            client.getQueueSender(Source.MARKERS).sendMessage(ServiceBusMessage.of(""));
        }
        bus.purge(Source.MARKERS);
        await().pollInterval(Duration.ofMillis(2))
                .atMost(Duration.ofSeconds(40))
                .until(markers::tryAcquire);
    }

    /** Locks have ended. Unheard, a message may have become a dead letter or have expired, but nothing else. */
    private void reopen(Pocketbus bus, Source source) {
        Place main = places.get(source.path());
        Place deadLetters = places.get(source.deadLetterPath());
        Map<Long, ServiceBusMessage> expected = main.forget();
        Set<String> expiringSessions = expected.values().stream()
                .filter(message -> source.hasSessions && message.timeToLive() != null)
                .map(ServiceBusMessage::sessionId)
                .collect(Collectors.toSet());
        Map<Long, ServiceBusMessage> expectedDead = deadLetters.forget();
        main.learn(bus, expected);
        Set<Long> mayHaveExpired = source.keepsExpired ? Set.of() : Set.copyOf(expected.keySet());
        expected.putAll(expectedDead);
        deadLetters.learn(bus, expected);
        expected.forEach((sequenceNumber, message) -> {
            if (!mayHaveExpired.contains(sequenceNumber)
                    || (message.timeToLive() == null && !expiringSessions.contains(message.sessionId()))) {
                findings.fault("Message " + Source.numberOf(message) + " of " + source + " was lost in a reopening.");
            }
            main.ledger.end(Source.numberOf(message), Incident.EXPIRED);
            departures.incrementAndGet();
        });
    }

    @Override
    public void accept(BrokerEvent event) {
        if (event.entityPath().equals(Source.MARKERS)) {
            markers.release(event.kind() == BrokerEvent.Kind.ACCEPTED ? 1 : 0);
        } else if (!event.entityPath().equals(Source.TOPIC)
                && !places.get(event.entityPath()).allows(event)) {
            findings.fault("This event cannot follow the ones before it: " + event);
        }
    }

    private final class Place {
        private final String path;
        private final Ledger ledger;
        private final boolean hasSessions;
        private final Place deadLettersOf;
        private final Map<String, NavigableSet<Long>> availableBySession = new HashMap<>();
        private final Set<Long> locked = new HashSet<>();
        private final Map<Long, ServiceBusMessage> messages = new HashMap<>();

        Place(String path, Ledger ledger, boolean hasSessions, Place deadLettersOf) {
            this.path = path;
            this.ledger = ledger;
            this.hasSessions = hasSessions;
            this.deadLettersOf = deadLettersOf;
        }

        /** Returns what it held. */
        Map<Long, ServiceBusMessage> forget() {
            Map<Long, ServiceBusMessage> held = new HashMap<>(messages);
            locked.forEach(number -> findings.note(Incident.LOCKED_AT_A_REOPENING));
            messages.clear();
            locked.clear();
            availableBySession.clear();
            return held;
        }

        /** Takes what the namespace holds here out of the expected messages. */
        void learn(Pocketbus bus, Map<Long, ServiceBusMessage> expected) {
            for (HeldMessage held : bus.inspect(path)) {
                ServiceBusMessage message = expected.remove(held.sequenceNumber());
                if (message == null || Source.numberOf(message) != Source.numberOf(held.message())) {
                    findings.fault("This has appeared in a reopening: " + held);
                }
                findings.note(Incident.KEPT_OVER_A_REOPENING);
                add(held.sequenceNumber(), held.message());
            }
        }

        boolean allows(BrokerEvent event) {
            Long number = event.sequenceNumber();
            NavigableSet<Long> available = availableWith(event.message());
            return switch (event.kind()) {
                case ACCEPTED, COPIED -> arrive(event);
                case LOCKED -> number.equals(available.pollFirst()) && locked.add(number);
                case LOCK_RENEWED -> locked.contains(number);
                case RECEIVED_AND_DELETED -> depart(event) && number.equals(available.pollFirst());
                case COMPLETED -> depart(event) && locked.remove(number);
                case ABANDONED -> unlock(event, Incident.ABANDONED);
                case LOCK_EXPIRED -> unlock(event, Incident.LOCK_EXPIRED);
                case LOCK_LOST -> unlock(event, Incident.LOCK_TAKEN_AWAY);
                case RELEASED -> locked.contains(number) ? unlock(event, Incident.DELIVERY_TAKEN_BACK) : restore(event);
                case EXPIRED -> expire(event);
                case DEAD_LETTERED -> deadLettersOf.giveUp(event) && add(number, event.message());
                case DIALECTS_DIFFER, ROLLED_BACK -> true;
                default -> false;
            };
        }

        private NavigableSet<Long> availableWith(ServiceBusMessage message) {
            return availableBySession.computeIfAbsent(hasSessions ? message.sessionId() : "", id -> new TreeSet<>());
        }

        private boolean add(Long number, ServiceBusMessage message) {
            return messages.put(number, message) == null
                    && availableWith(message).add(number);
        }

        private boolean arrive(BrokerEvent event) {
            ledger.arrived(Source.numberOf(event.message()));
            arrivals.incrementAndGet();
            return add(event.sequenceNumber(), event.message());
        }

        private boolean depart(BrokerEvent event) {
            if (event.kind() != BrokerEvent.Kind.EXPIRED) {
                ledger.departed(Source.numberOf(event.message()), event.kind() != BrokerEvent.Kind.COMPLETED);
            }
            departures.incrementAndGet();
            return messages.remove(event.sequenceNumber()) != null;
        }

        private boolean unlock(BrokerEvent event, Incident how) {
            findings.note(how);
            return locked.remove(event.sequenceNumber())
                    && availableWith(event.message()).add(event.sequenceNumber());
        }

        private boolean restore(BrokerEvent event) {
            findings.note(Incident.DELIVERY_TAKEN_BACK);
            ledger.restored(Source.numberOf(event.message()));
            departures.decrementAndGet();
            return add(event.sequenceNumber(), event.message());
        }

        /** No receiver sees a message that is dropped, so this is where the ledger learns of it. */
        private boolean expire(BrokerEvent event) {
            ledger.end(Source.numberOf(event.message()), Incident.EXPIRED);
            boolean couldExpire = hasSessions || event.message().timeToLive() != null;
            return depart(event) && availableWith(event.message()).remove(event.sequenceNumber()) && couldExpire;
        }

        private boolean giveUp(BrokerEvent event) {
            messages.remove(event.sequenceNumber());
            return locked.remove(event.sequenceNumber())
                    || availableWith(event.message()).remove(event.sequenceNumber());
        }
    }
}
