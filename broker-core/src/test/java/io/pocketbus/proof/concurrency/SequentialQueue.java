package io.pocketbus.proof.concurrency;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What the operations of {@link SharedQueue} mean when they happen one at a time. */
public final class SequentialQueue {
    private final TreeMap<Integer, Integer> available = new TreeMap<>();
    private final Set<Integer> held = new HashSet<>(Set.of(1, 2));
    private int lastNumber = 2;
    private long count = 3;
    private boolean scheduled = true;
    private boolean closed;
    private boolean waiting = true;
    private Map.Entry<Integer, Integer> awaited;

    public void send(int id) {
        offer(++lastNumber, id);
        count++;
    }

    public void sendTwo() {
        send(6);
        send(7);
    }

    public String poll() {
        return take(2);
    }

    public boolean complete(int id) {
        boolean wasHeld = held.remove(id);
        count -= wasHeld ? 1 : 0;
        return wasHeld;
    }

    public boolean abandon(int id) {
        boolean wasHeld = held.remove(id);
        if (wasHeld) {
            offer(id, id);
        }
        return wasHeld;
    }

    public void stopWaiting() {
        waiting = false;
        if (awaited != null) {
            offer(awaited.getKey(), awaited.getValue());
            awaited = null;
        }
    }

    public boolean cancelScheduled() {
        boolean wasScheduled = scheduled;
        scheduled = false;
        count -= wasScheduled ? 1 : 0;
        return wasScheduled;
    }

    public long count() {
        return count;
    }

    public String pollUnlessClosed() {
        return closed ? "closed" : take(1);
    }

    public void close() {
        closed = true;
    }

    private void offer(int sequenceNumber, int id) {
        if (waiting) {
            awaited = Map.entry(sequenceNumber, id);
            waiting = false;
        } else {
            available.put(sequenceNumber, id);
        }
    }

    private String take(int maxCount) {
        List<Integer> taken = new ArrayList<>();
        while (taken.size() < maxCount && !available.isEmpty()) {
            taken.add(available.pollFirstEntry().getValue());
        }
        return taken.toString();
    }
}
