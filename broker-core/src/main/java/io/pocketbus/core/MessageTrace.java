package io.pocketbus.core;

import io.pocketbus.core.trace.Story;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What happened to one message, to those with one correlation id, or lately to all. {@link #toString()} tells it as a story.
 *
 * @param messageId the message's id, if it is the trace of one message
 * @param correlationId the messages' correlation id, if it is the trace of those
 * @param events what happened, oldest first
 * @param copies where the message is now; empty for the trace of the whole namespace
 * @param recording whether the namespace keeps a trace at all
 * @param forgottenEvents how many of the namespace's oldest events the trace has dropped to stay within its bound
 */
public record MessageTrace(
        @Nullable String messageId,
        @Nullable String correlationId,
        List<BrokerEvent> events,
        List<HeldMessage> copies,
        boolean recording,
        long forgottenEvents) {

    /** Copies the lists. */
    public MessageTrace {
        events = List.copyOf(events);
        copies = List.copyOf(copies);
    }

    /** Tells whether no event can be missing. */
    public boolean isComplete() {
        return recording && forgottenEvents == 0;
    }

    @Override
    public String toString() {
        return Story.tell(this);
    }
}
