package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.BrokerEvent.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Counts what happens to messages and, only if somebody listens, builds an event of it. */
public final class Events {
    private final Broker broker;
    private final long[] counts = new long[Kind.values().length];
    private final List<Sink> sinks = new ArrayList<>();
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
    void remark(Kind kind, Place place, ServiceBusMessage message, String detail) {
        if (listening) {
            publish(kind, place, message, 0, 0, detail);
        }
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
        BrokerEvent event = new BrokerEvent(
                kind,
                broker.timeline.instantAt(broker.now),
                place.path(),
                message,
                number,
                deliveries,
                detail == null ? null : detail.toString());
        report(new Report.Single(event));
    }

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
