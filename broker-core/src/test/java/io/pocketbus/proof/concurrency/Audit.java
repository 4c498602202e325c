package io.pocketbus.proof.concurrency;

import io.pocketbus.core.ListenerRegistration;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.proof.concurrency.Findings.Incident;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** Judges a soak from both sides: by a {@link Ledger} of what the clients of each entity saw, and by the events. */
public final class Audit implements Witness {
    private final Findings findings;
    private final Map<Source, Ledger> ledgers = new EnumMap<>(Source.class);
    private final EventAudit events;
    private final AtomicInteger numbers = new AtomicInteger();

    /** The soak is to go on until it has met each of the incidents. */
    public Audit(Set<Incident> required) {
        findings = new Findings(required);
        for (Source source : Source.values()) {
            ledgers.put(source, new Ledger(source, findings));
        }
        events = new EventAudit(ledgers, findings);
    }

    /** Follows the events of a namespace: a new one, or the one followed so far after it has been reopened. */
    public ListenerRegistration follow(Pocketbus bus) {
        return events.follow(bus);
    }

    public Findings findings() {
        return findings;
    }

    /** Tells whether the soak has sent so many messages and met every incident, or has found a fault. */
    public boolean hasSeenEnough(int messages) {
        return findings.hasFault() || (numbers.get() >= messages && findings.metEveryIncident());
    }

    /** Returns how many messages have been numbered. */
    public int messages() {
        return numbers.get();
    }

    /** Receives in process until the namespace is empty. Nobody else may be using it. */
    public void drain(Pocketbus bus) throws InterruptedException {
        Crew crew = new Crew(findings);
        try (var client = bus.client()) {
            for (Source source : Source.values()) {
                for (int i = 0; i < 3; i++) {
                    Handling handling = new Handling(source, i == 0, ledger(source));
                    crew.repeat("drain", () -> new ReceiverShift(handling, findings).run(client, receiver -> {}));
                }
            }
            events.catchUp(bus);
            crew.runUntil(() -> backlog() == 0 && isEmpty(bus), events::departures);
        }
    }

    /** Fails if there was a fault, or any message is unaccounted for, and otherwise returns a summary. */
    public String close(Pocketbus bus) {
        events.catchUp(bus);
        ledgers.values().forEach(Ledger::close);
        if (backlog() != 0) {
            findings.fault("The events leave " + backlog() + " messages unaccounted for.");
        }
        findings.requireNoFault();
        return events.departures() + " messages ended, a topic's copies included: " + findings;
    }

    /** Returns how many messages have left the namespace. */
    public long departures() {
        return events.departures();
    }

    Ledger ledger(Source source) {
        return ledgers.get(source);
    }

    EventAudit events() {
        return events;
    }

    @Override
    public int reserve(int count) {
        return numbers.getAndAdd(count);
    }

    @Override
    public void sending(Source target, int first, int count) {
        target.reached().forEach(source -> ledger(source).sending(first, count));
    }

    @Override
    public void acknowledged(Source target, int first, int count) {
        target.reached().forEach(source -> ledger(source).acknowledged(first, count));
    }

    @Override
    public void completing(Source source, int number, int change) {
        ledger(source).completing(number, change);
    }

    @Override
    public void deleting(Source source, int change) {
        ledger(source).deleting(change);
    }

    @Override
    public int latestFinished(Source source, String session) {
        return ledger(source).latestFinished(session);
    }

    @Override
    public void finished(Source source, int number, String session, int earlier, Incident how) {
        if (session != null) {
            ledger(source).finishedAfter(earlier, session, number);
        }
        ledger(source).end(number, how);
    }

    @Override
    public void held(Source source, Object locked, Object holder, long from, long until) {
        ledger(source).held(locked, holder, from, until);
    }

    @Override
    public long now() {
        return System.nanoTime();
    }

    @Override
    public void note(Incident incident) {
        findings.note(incident);
    }

    @Override
    public void fault(Throwable fault) {
        findings.fault(fault);
    }

    @Override
    public long backlog() {
        return events.backlog();
    }

    private static boolean isEmpty(Pocketbus bus) {
        return bus.figures().stream().allMatch(entity -> entity.unfinished() + entity.deadLettered() == 0);
    }
}
