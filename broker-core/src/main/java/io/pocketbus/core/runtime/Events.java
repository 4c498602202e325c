package io.pocketbus.core.runtime;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.core.Dialect;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Counts what happens to messages and, only if somebody listens, builds an event of it. */
public final class Events {
    private final OperationClock clock;
    private final long[] counts = new long[Kind.values().length];
    private final List<Sink> sinks = new ArrayList<>();
    private final Map<Dialect.Case, BrokerEvent> dialectCasesMet = new LinkedHashMap<>();
    private boolean listening;
    private long lastNumber;
    private long lastNumberBeforeReset;

    Events(OperationClock clock) {
        this.clock = clock;
    }

    public void add(Sink sink) {
        sinks.add(sink);
        listening = true;
    }

    /** Stops sending events to the sink, and tells whether it had been getting them. */
    public boolean remove(Sink sink) {
        boolean removed = sinks.remove(sink);
        listening = !sinks.isEmpty();
        return removed;
    }

    /** Guards work that only an event needs. */
    public boolean isListening() {
        return listening;
    }

    @SuppressWarnings("EnumOrdinal") // An array is the cheapest counter.
    public long count(Kind kind) {
        return counts[kind.ordinal()];
    }

    /** Returns the first event of each case in which the dialect decided a message's fate. */
    public List<BrokerEvent> dialectCasesMet() {
        return List.copyOf(dialectCasesMet.values());
    }

    public void emit(Kind kind, Place place, Subject stored) {
        emit(kind, place, stored, EventDetails.NONE);
    }

    public void emit(Kind kind, Place place, Subject stored, EventDetails details) {
        increment(kind);
        if (listening) {
            publish(kind, place, stored.message(), stored.sequenceNumber(), stored.deliveryCount(), details);
        }
    }

    /** Reports an event of a message that the place does not hold. */
    public void emit(Kind kind, Place place, ServiceBusMessage message, EventDetails details) {
        increment(kind);
        if (listening) {
            publish(kind, place, message, 0, 0, details);
        }
    }

    /** Notes, without counting it, that a JMS consumer's selector has left a message where it is. */
    public void passedOver(Place place, Subject stored, String selector) {
        EventDetails why = EventDetails.because("a consumer's selector, " + selector + ", is not true of it");
        publish(Kind.FILTERED_OUT, place, stored.message(), stored.sequenceNumber(), stored.deliveryCount(), why);
    }

    /** Notes, without counting it, that the other dialect would have done otherwise. */
    public void dialectsDiffer(Dialect.Case met, Place place, ServiceBusMessage message, String otherwise) {
        BrokerEvent event =
                publish(Kind.DIALECTS_DIFFER, place, message, 0, 0, EventDetails.dialectCase(met, otherwise));
        if (met != Dialect.Case.REASON_WORDING) {
            dialectCasesMet.putIfAbsent(met, event);
        }
    }

    public long lastNumber() {
        return lastNumber;
    }

    public long lastNumberBeforeReset() {
        return lastNumberBeforeReset;
    }

    /** Gives out the numbers of so many events, and returns the first. */
    public long takeNumbers(int count) {
        lastNumber += count;
        return lastNumber - count + 1;
    }

    /** Hands a report to every sink, without counting its events. */
    public void report(Report report) {
        for (Sink sink : sinks) {
            sink.accept(report);
        }
    }

    /** Has the sinks pay for something that the namespace lets go of, and that their reports may still refer to. */
    public void leaveBehind(long weight) {
        report(new Report.Leftover(lastNumber, weight));
    }

    /** Forgets the counts, and has the sinks forget what they keep. Numbering goes on. */
    public void reset() {
        lastNumberBeforeReset = lastNumber;
        Arrays.fill(counts, 0);
        dialectCasesMet.clear();
        resetSinks();
    }

    /** Lets go of the sinks. The counts can still be read. */
    public void close() {
        resetSinks();
        sinks.clear();
        listening = false;
    }

    private void resetSinks() {
        for (Sink sink : sinks) {
            sink.reset();
        }
    }

    @SuppressWarnings("EnumOrdinal")
    private void increment(Kind kind) {
        counts[kind.ordinal()]++;
    }

    private BrokerEvent publish(
            Kind kind, Place place, ServiceBusMessage message, long number, int deliveries, EventDetails details) {
        Instant time = clock.timeline().instantAt(clock.now());
        BrokerEvent event =
                details.toEvent(listening ? takeNumbers(1) : 0, kind, time, place.path(), message, number, deliveries);
        report(new Report.Single(event));
        return event;
    }

    /** Receives events under the namespace's lock, so it must not block, run user code or call the broker. */
    public interface Sink {
        /** Takes the next events. */
        void accept(Report report);

        /** Forgets what it has kept, as the namespace is being reset. */
        void reset();
    }

    /** An entity or one of its sub-queues. */
    public interface Place {
        String path();
    }

    /** A message that an entity has numbered. */
    public interface Subject {
        ServiceBusMessage message();

        long sequenceNumber();

        int deliveryCount();
    }
}
