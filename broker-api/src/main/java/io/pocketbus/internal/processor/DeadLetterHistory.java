package io.pocketbus.internal.processor;

import io.pocketbus.ServiceBusReceivedMessage;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What a processor of a dead-letter queue remembers of the messages that it gave back. The broker counts no deliveries
 * there (DLQ-5), so nothing else could make their pauses grow.
 */
final class DeadLetterHistory {
    private final int capacity;
    /** By sequence number, the least recently used first. */
    private final Map<Long, Integer> pauses = new LinkedHashMap<>(16, 0.75f, true);

    private final Set<Long> abandonedByHandler = ConcurrentHashMap.newKeySet();

    DeadLetterHistory(int capacity) {
        this.capacity = capacity;
    }

    /** Counts a pause, and returns how many the message has had before. */
    synchronized int countPause(ServiceBusReceivedMessage message) {
        int earlier = pauses.merge(message.sequenceNumber(), 1, Integer::sum) - 1;
        if (pauses.size() > capacity) {
            pauses.remove(pauses.keySet().iterator().next());
        }
        return earlier;
    }

    synchronized void forget(ServiceBusReceivedMessage message) {
        pauses.remove(message.sequenceNumber());
    }

    /** Notes that the handler abandoned the message itself, which leaves its pause for the next receipt. */
    void owePause(ServiceBusReceivedMessage message) {
        if (abandonedByHandler.size() >= capacity) {
            // Other receivers must have taken them, or they would have come back by now.
            abandonedByHandler.clear();
        }
        abandonedByHandler.add(message.sequenceNumber());
    }

    /** Tells, once, whether a pause is owed. */
    boolean takeOwedPause(ServiceBusReceivedMessage message) {
        return abandonedByHandler.remove(message.sequenceNumber());
    }
}
