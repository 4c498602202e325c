package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.time.Nanos;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** The message ids that a queue or topic has accepted within its window, oldest first (DUP-1). */
final class DuplicateHistory extends Alarm {
    private static final int ENTRY_WEIGHT = 128;
    /** An entry with the longest id and partition key. */
    static final int GREATEST_WEIGHT = ENTRY_WEIGHT + 2 * 260;

    private final Destination owner;
    private Map<String, Long> seenAt = new LinkedHashMap<>();

    DuplicateHistory(Destination owner) {
        super(owner.broker);
        this.owner = owner;
    }

    /** Logs the message and returns true, unless it is a duplicate, which does not restart the window (DUP-4). */
    boolean add(ServiceBusMessage message) {
        if (broker.agenda.deadlineOf(this) <= broker.now) {
            // Another alarm of this instant has rung first and brought the message.
            silence();
            ring();
        }
        String key = key(message);
        if (seenAt.putIfAbsent(key, broker.now) != null) {
            return false;
        }
        broker.memory.add(weight(key));
        ringBy(Nanos.after(broker.now, window()));
        return true;
    }

    @Override
    void ring() {
        for (Iterator<Map.Entry<String, Long>> entries = seenAt.entrySet().iterator(); entries.hasNext(); ) {
            Map.Entry<String, Long> oldest = entries.next();
            long end = Nanos.after(oldest.getValue(), window());
            if (end > broker.now) {
                ringBy(end);
                return;
            }
            broker.memory.add(-weight(oldest.getKey()));
            entries.remove();
        }
        clear();
    }

    void clear() {
        for (String key : seenAt.keySet()) {
            broker.memory.add(-weight(key));
        }
        // A map never gives its table back.
        seenAt = new LinkedHashMap<>();
        silence();
    }

    /** The id alone, or on a partitioned entity the id with the partition key (DUP-2). */
    private String key(ServiceBusMessage message) {
        String id = message.messageId();
        return owner.isPartitioned()
                ? id.length() + ":" + id + Objects.requireNonNull(owner.partitionKey(message))
                : id;
    }

    private Duration window() {
        return owner.options().duplicateDetectionHistoryTimeWindow();
    }

    private static long weight(String key) {
        return ENTRY_WEIGHT + 2L * key.length();
    }
}
