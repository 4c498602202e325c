package io.pocketbus.core.trace;

import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.HeldMessage;
import io.pocketbus.core.MessageTrace;
import io.pocketbus.core.engine.Events;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The namespace's latest events, within a bound on the heap that they and their messages take. */
public final class Trace implements Events.Sink {
    private static final long MAX_WEIGHT = 64L * 1024 * 1024;
    /** The trace draws on the memory budget, and must leave most of it for messages. */
    private static final int BUDGET_SHARE = 8;

    private final Events events;
    private final boolean recording;
    private final long maxWeight;
    private EventQueue kept = new EventQueue();
    private long forgotten;

    /** Starts recording, or with false, creates a trace that says it is off. */
    public Trace(Events events, boolean recording) {
        this.events = events;
        this.recording = recording;
        maxWeight = Math.min(MAX_WEIGHT, events.memoryLimit() / BUDGET_SHARE);
        if (recording) {
            events.add(this);
        }
    }

    /** Returns the events of one message, or with null of all, with the copies that the caller has found. */
    public MessageTrace of(@Nullable String messageId, List<HeldMessage> copies) {
        MessageTrace all = events.read(() -> new MessageTrace(null, kept.toList(), List.of(), recording, forgotten));
        if (messageId == null) {
            return all;
        }
        List<BrokerEvent> own = all.events().stream()
                .filter(event -> event.message().messageId().equals(messageId))
                .toList();
        return new MessageTrace(messageId, own, copies, recording, all.forgottenEvents());
    }

    @Override
    public void accept(BrokerEvent event) {
        long before = kept.weight();
        kept.add(event);
        while (kept.weight() > maxWeight) {
            kept.removeOldest();
            forgotten++;
        }
        events.charge(kept.weight() - before);
    }

    @Override
    public boolean isPrompt() {
        return false;
    }

    @Override
    public void reset() {
        events.charge(-kept.weight());
        kept = new EventQueue();
        forgotten = 0;
    }
}
