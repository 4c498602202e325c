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
    private long totalWeight;

    DuplicateHistory(Destination owner) {
        super(owner.broker);
        this.owner = owner;
    }

    /** Logs the message and returns true, unless it is a duplicate, which does not restart the window (DUP-4). */
    boolean add(ServiceBusMessage message) {
        String key = key(message);
        Long seen = seenAt.putIfAbsent(key, broker.now);
        if (seen == null) {
            charge(weight(key));
        } else if (Nanos.after(seen, window()) > broker.now) {
            return false;
        } else {
            // The window ends now, but another alarm of this instant has rung first and brought the message.
            seenAt.remove(key);
            seenAt.put(key, broker.now);
        }
        ringBy(Nanos.after(broker.now, window()));
        return true;
    }

    @Override
    Destination root() {
        return owner;
    }

    @Override
    void ring() {
        for (Iterator<Map.Entry<String, Long>> entries = seenAt.entrySet().iterator(); entries.hasNext(); ) {
            Map.Entry<String, Long> oldest = entries.next();
            long end = Nanos.after(oldest.getValue(), window());
            if (end > broker.now || broker.slice.isSpent()) {
                ringBy(end);
                return;
            }
            charge(-weight(oldest.getKey()));
            entries.remove();
            broker.slice.spend(1);
        }
        clear();
    }

    void clear() {
        charge(-totalWeight);
        // A map never gives its table back.
        seenAt = new LinkedHashMap<>();
        silence();
    }

    private void charge(long bytes) {
        totalWeight += bytes;
        broker.memory.add(bytes);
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
