package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.core.Dialect;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Counts what happens to messages and, only if somebody listens, builds an event of it. */
public final class Events {
    private final Broker broker;
    private final long[] counts = new long[Kind.values().length];
    private final List<Sink> sinks = new ArrayList<>();
    private final Map<Dialect.Case, BrokerEvent> casesMet = new ConcurrentSkipListMap<>();
    private long lastNumber;
    private boolean listening;

    Events(Broker broker) {
        this.broker = broker;
    }

    /** Sends all later events to the sink. */
    public void add(Sink sink) {
        broker.enter(Broker.EVERY_ENTITY);
        try {
            sinks.add(sink);
            listening = true;
            broker.watchers += sink.isPrompt() ? 1 : 0;
        } finally {
            broker.exit(Broker.EVERY_ENTITY);
        }
    }

    /** Stops sending events to the sink. */
    public void remove(Sink sink) {
        broker.runIfOpen(Broker.EVERY_ENTITY, () -> {
            broker.watchers -= sinks.remove(sink) && sink.isPrompt() ? 1 : 0;
            listening = !sinks.isEmpty();
        });
    }

    /** Returns how often the kind has happened. It still answers after the namespace has closed. */
    @SuppressWarnings("EnumOrdinal")
    public long count(Kind kind) {
        // Entering applies the deadlines that are due, and makes the latest counts visible to this thread.
        broker.runIfOpen(Broker.EVERY_ENTITY, () -> {});
        return counts[kind.ordinal()];
    }

    /** Reads a sink's state, under the lock and with the due deadlines applied. */
    public <T> T read(Supplier<T> reader) {
        return broker.call(reader);
    }

    /** Returns the heap that keeping the message alive takes. */
    public static long weigh(ServiceBusMessage message) {
        return Storage.weight(message);
    }

    /** Returns the size of the memory budget, which sinks draw on. */
    public long memoryLimit() {
        return broker.memory.limit();
    }

    /** Records a change in the heap that a sink holds, from inside one of its methods. */
    public void charge(long bytes) {
        broker.memory.add(bytes);
    }

    /** Gives back heap that a sink has freed, from outside the lock. */
    public void refund(long bytes) {
        broker.runIfOpen(Broker.NO_ENTITY, () -> charge(-bytes));
    }

    /** Guards work that only an event needs. */
    boolean isListening() {
        return listening;
    }

    void emit(Kind kind, Place place, StoredMessage stored) {
        emit(kind, place, stored, null);
    }

    /** Reports an event whose detail, if any, becomes text only for a listener. */
    void emit(Kind kind, Place place, StoredMessage stored, @Nullable Object detail) {
        increment(kind);
        if (listening) {
            publish(kind, place, stored.message, stored.sequenceNumber, stored.deliveryCount, detail);
        }
    }

    /** Reports an event of a message that the place does not hold. */
    void emit(Kind kind, Place place, ServiceBusMessage message, @Nullable Object detail) {
        increment(kind);
        if (listening) {
            publish(kind, place, message, 0, 0, detail);
        }
    }

    /** Tells listeners of something that is worked out only for them, and so cannot be counted. */
    void remark(Dialect.Case met, Place place, ServiceBusMessage message, String words) {
        BrokerEvent event = event(Kind.DIALECTS_DIFFER, place, message, 0, 0, new Detail(null, words, null, met));
        if (met != Dialect.Case.REASON_WORDING) {
            casesMet.putIfAbsent(met, event);
        }
        report(new Report.Single(event));
    }

    /** Passes on what is worked out only for listeners, uncounted. */
    void report(Report report) {
        for (Sink sink : sinks) {
            sink.accept(report);
        }
    }

    /** Has the sinks pay for something that the namespace lets go of, and that their reports may still refer to. */
    void leaveBehind(long weight) {
        report(new Report.Leftover(weight));
    }

    void close() {
        for (Sink sink : sinks) {
            sink.reset();
        }
        sinks.clear();
        listening = false;
    }

    void reset() {
        Arrays.fill(counts, 0);
        casesMet.clear();
        for (Sink sink : sinks) {
            sink.reset();
        }
    }

    @SuppressWarnings("EnumOrdinal") // An array is the cheapest counter.
    private void increment(Kind kind) {
        counts[kind.ordinal()]++;
        broker.slice.spend(1);
    }

    private void publish(
            Kind kind, Place place, ServiceBusMessage message, long number, int deliveries, @Nullable Object detail) {
        report(new Report.Single(event(kind, place, message, number, deliveries, detail)));
    }

    private BrokerEvent event(
            Kind kind, Place place, ServiceBusMessage message, long number, int deliveries, @Nullable Object detail) {
        String text = detail instanceof String words ? words : null;
        Detail more = detail instanceof Detail given ? given : new Detail(null, text, null, null);
        if (detail instanceof DeadLetterReason dead) {
            more = new Detail(dead.reason(), dead.description(), null, null);
        }
        boolean moved = kind == Kind.FORWARDED || kind == Kind.RESUBMITTED;
        return new BrokerEvent(
                listening ? number(1) : 0,
                kind,
                broker.timeline.instantAt(broker.now),
                place.path(),
                message,
                number,
                deliveries,
                more.reason(),
                moved || kind == Kind.COPIED ? null : more.description(),
                kind == Kind.COPIED ? text : more.rule(),
                moved ? text : null,
                detail instanceof ServiceBusException refusal ? refusal : null,
                detail instanceof Duration limit ? limit : null,
                more.dialectCase());
    }

    /** Gives out the numbers of so many events, and returns the first. */
    long number(int count) {
        lastNumber += count;
        return lastNumber - count + 1;
    }

    /** Returns the first event of each case in which the dialect decided a message's fate. */
    public List<BrokerEvent> dialectCasesMet() {
        broker.runIfOpen(Broker.EVERY_ENTITY, () -> {});
        return List.copyOf(casesMet.values());
    }

    record Detail(
            @Nullable String reason,
            @Nullable String description,
            @Nullable String rule,
            Dialect.@Nullable Case dialectCase) {}

    /** Receives events under the namespace's lock, so it must not block, run user code or call the broker. */
    public interface Sink {
        /** Takes the next events. */
        void accept(Report report);

        /** Tells whether deadlines must be applied as they come, rather than by the next operation. */
        boolean isPrompt();

        /** Forgets what it has kept, as the namespace is being reset. */
        void reset();
    }

    /** An entity or one of its sub-queues. */
    interface Place {
        String path();
    }
}
