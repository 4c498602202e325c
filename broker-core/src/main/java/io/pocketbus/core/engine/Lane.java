package io.pocketbus.core.engine;

import io.pocketbus.spi.Delivery;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The available messages of a store or of one session, and the receives that wait for them (RCV-1). */
final class Lane extends WaitingLine<List<Delivery>> {
    final MessageSet available = new MessageSet();
    private int lastPartition = -1;

    Lane(MessageStore store) {
        super(store);
    }

    void add(StoredMessage stored) {
        available.add(stored);
        offered();
    }

    /** Returns the message whose turn it is. Partitions take turns, each in its own order (PAR-3). */
    StoredMessage next() {
        StoredMessage next = null;
        if (store.mailbox.partitions.count() > 1) {
            next = available.ceiling(Partitions.firstNumberAfter(lastPartition));
        }
        if (next == null) {
            next = Objects.requireNonNull(available.first());
        }
        lastPartition = Partitions.of(next.sequenceNumber);
        return next;
    }

    @Override
    boolean hasOffer() {
        return !available.isEmpty();
    }

    @Override
    List<Delivery> take(EngineReceiver receiver, int maxCount) {
        int count = Math.min(maxCount, available.size());
        if (count == 1) {
            return List.of(takeNext(receiver));
        }
        List<Delivery> deliveries = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            deliveries.add(takeNext(receiver));
        }
        return deliveries;
    }

    @Override
    void takeBack(EngineReceiver receiver, List<Delivery> taken) {
        Lifecycle.release(taken);
    }

    private Delivery takeNext(EngineReceiver receiver) {
        StoredMessage stored = next();
        store.withdraw(stored);
        return Lifecycle.deliver(store, stored, receiver);
    }
}
