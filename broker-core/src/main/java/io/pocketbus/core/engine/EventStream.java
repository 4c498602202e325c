package io.pocketbus.core.engine;

import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.core.memory.MemoryBudget;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.core.runtime.Events;
import io.pocketbus.core.runtime.Warnings;
import java.util.List;
import java.util.function.Supplier;

/** A namespace's {@link Events}, for callers outside an operation: the trace, listeners and counters. */
public final class EventStream {
    private final Operations operations;
    private final Context context;

    EventStream(Operations operations, Context context) {
        this.operations = operations;
        this.context = context;
    }

    /** Sends all later events to the sink, for good. A deadline's may wait for the next operation. */
    public void add(Events.Sink sink) {
        operations.run(() -> context.events().add(sink));
    }

    /** Sends all later events to the sink, and has deadlines applied as they come. */
    public void addListener(Events.Sink sink) {
        operations.run(() -> {
            context.events().add(sink);
            context.addWatchers(1);
        });
    }

    /** Stops sending events to a listener. */
    public void removeListener(Events.Sink sink) {
        operations.runIfOpen(() -> context.addWatchers(context.events().remove(sink) ? -1 : 0));
    }

    /** Returns how often the kind has happened. It still answers after the namespace has closed. */
    public long count(Kind kind) {
        return readEvenIfClosed(() -> context.events().count(kind));
    }

    /** Returns the first event of each case in which the dialect decided a message's fate, even after closing. */
    public List<BrokerEvent> dialectCasesMet() {
        return readEvenIfClosed(context.events()::dialectCasesMet);
    }

    /** Reads a sink's state, under the lock and with the due deadlines applied. */
    public <T> T read(Supplier<T> reader) {
        return operations.call(reader);
    }

    /** Returns the account that a sink draws on. It may be changed only from inside one of the sink's methods. */
    public MemoryBudget.Account memory() {
        return context.memory();
    }

    /** Returns the log for a sink's warnings, from inside one of its methods. */
    public Warnings warnings() {
        return context.warnings();
    }

    /** Gives back heap that a sink has freed, from outside the lock. */
    public void refund(long bytes) {
        operations.runIfOpen(() -> context.memory().add(-bytes));
    }

    private <T> T readEvenIfClosed(Supplier<T> reader) {
        if (!operations.enterIfOpen()) {
            return reader.get();
        }
        try {
            return reader.get();
        } finally {
            operations.exit();
        }
    }
}
