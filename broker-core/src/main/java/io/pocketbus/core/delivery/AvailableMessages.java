package io.pocketbus.core.delivery;

import io.pocketbus.core.collect.MessageSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The available messages of a sub-queue or of one session, and the receives that wait for them (RCV-1). */
final class AvailableMessages {
    private final MessageSet<StoredMessage> messages = new MessageSet<>();
    private final WaitingLine waiting;
    private final boolean partitioned;
    private @Nullable PassedOver passedOver;
    private int lastPartition = -1;

    /** Nearly always empty, so it is replaced and not changed. */
    private List<Watcher> watchers = List.of();

    AvailableMessages(WaitingLine.Site site, boolean partitioned) {
        waiting = new WaitingLine(site);
        this.partitioned = partitioned;
    }

    WaitingLine waiting() {
        return waiting;
    }

    int size() {
        return messages.size();
    }

    boolean isEmpty() {
        return messages.isEmpty();
    }

    /** Puts a message in the place that its number gives it, so one that comes back goes to the front (LCK-4). */
    void add(StoredMessage stored) {
        messages.add(stored);
        for (int i = 0; i < watchers.size(); i++) {
            watchers.get(i).added(stored);
        }
        waiting.serveAtEndOfOperation();
    }

    void remove(StoredMessage stored) {
        messages.remove(stored);
        for (int i = 0; i < watchers.size(); i++) {
            watchers.get(i).removed(stored);
        }
    }

    void watch(Watcher watcher) {
        watchers = Stream.concat(watchers.stream(), Stream.of(watcher)).toList();
    }

    void unwatch(Watcher watcher) {
        watchers = watchers.stream().filter(other -> !other.equals(watcher)).toList();
    }

    PassedOver passedOver() {
        if (passedOver == null) {
            passedOver = new PassedOver();
        }
        return passedOver;
    }

    /** Returns the first message whose number is at least the given one. */
    @Nullable
    StoredMessage ceiling(long number) {
        return messages.ceiling(number);
    }

    /** Returns the next message, of which there must be one. Partitions alternate, each in its own order (PAR-3). */
    StoredMessage next() {
        StoredMessage next = partitioned ? messages.ceiling(Partitions.firstNumberAfter(lastPartition)) : null;
        if (next == null) {
            next = Objects.requireNonNull(messages.first());
        }
        lastPartition = Partitions.of(next.sequenceNumber());
        return next;
    }

    /** Hears of each message that becomes available, or ceases to be. */
    interface Watcher {
        void added(StoredMessage stored);

        void removed(StoredMessage stored);
    }
}
