package io.pocketbus.core.entity;

import io.pocketbus.core.journal.Effect;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.core.runtime.Timer;
import io.pocketbus.core.time.Nanos;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The message ids that a queue or topic has accepted within its window, oldest first (DUP-1). */
public final class DuplicateHistory implements Timer.Task {
    private static final int ENTRY_WEIGHT = 128;

    /** The heap of an entry with the longest id and partition key. */
    public static final int GREATEST_WEIGHT = ENTRY_WEIGHT + 2 * 260;

    private final Context context;
    private final String entityPath;
    private final Timer timer;
    private Duration window;
    private Map<String, Long> seenAt = new LinkedHashMap<>();
    private long totalWeight;

    DuplicateHistory(Context context, String entityPath, Duration window) {
        this.context = context;
        this.entityPath = entityPath;
        this.window = window;
        timer = new Timer(context.timers(), this);
    }

    /** Remembers the key and returns true, unless it is a duplicate, which does not restart the window (DUP-4). */
    boolean add(String key) {
        long now = context.now();
        Long seen = seenAt.putIfAbsent(key, now);
        if (seen == null) {
            charge(weight(key));
        } else if (Nanos.after(seen, window) > now) {
            return false;
        } else {
            // The window ends now, but another timer of this instant has fired first and brought the message.
            seenAt.remove(key);
            seenAt.put(key, now);
        }
        timer.fireBy(Nanos.after(now, window));
        if (context.journal().isOn()) {
            context.journal().record(seen(key, now));
        }
        return true;
    }

    /** Adds every id, oldest first, for a snapshot. */
    void describe(List<Effect> effects) {
        seenAt.forEach((key, time) -> effects.add(seen(key, time)));
    }

    void restore(String key, long time) {
        seenAt.put(key, time);
        charge(weight(key));
        timer.fireBy(Nanos.after(time, window));
    }

    boolean contains(String key) {
        return seenAt.containsKey(key);
    }

    void setWindow(Duration changed) {
        window = changed;
        timer.fireBy(context.now());
    }

    void clear() {
        if (context.journal().isOn()) {
            seenAt.keySet().forEach(this::recordForgotten);
        }
        charge(-totalWeight);
        // A map never gives its table back.
        seenAt = new LinkedHashMap<>();
        timer.cancel();
    }

    @Override
    public void onTimer() {
        for (Iterator<Map.Entry<String, Long>> entries = seenAt.entrySet().iterator(); entries.hasNext(); ) {
            Map.Entry<String, Long> oldest = entries.next();
            long end = Nanos.after(oldest.getValue(), window);
            if (end > context.now()) {
                timer.fireBy(end);
                return;
            }
            charge(-weight(oldest.getKey()));
            if (context.journal().isOn()) {
                recordForgotten(oldest.getKey());
            }
            entries.remove();
        }
        clear();
    }

    private Effect seen(String key, long time) {
        return new Effect.IdSeen(entityPath, key, context.instantAt(time));
    }

    private void recordForgotten(String key) {
        context.journal().record(new Effect.IdForgotten(entityPath, key));
    }

    private void charge(long bytes) {
        totalWeight += bytes;
        context.memory().add(bytes);
    }

    private static long weight(String key) {
        return ENTRY_WEIGHT + 2L * key.length();
    }
}
