package io.pocketbus.core.delivery;

import io.pocketbus.core.journal.Effect;
import io.pocketbus.core.runtime.Context;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Places an entity's messages and numbers them. An entity that is not partitioned has one partition. */
public final class Partitions {
    /** The top 16 bits of a sequence number name its partition (PAR-5). */
    private static final int SHIFT = 48;

    private final Context context;
    private final String entityPath;
    private final long[] lastNumbers;
    private int lastKeyless;

    public Partitions(Context context, String entityPath, int count) {
        this.context = context;
        this.entityPath = entityPath;
        lastNumbers = new long[count];
    }

    public static int of(long sequenceNumber) {
        return (int) (sequenceNumber >>> SHIFT);
    }

    public static long firstNumberAfter(int partition) {
        return (partition + 1L) << SHIFT;
    }

    public int count() {
        return lastNumbers.length;
    }

    /**
     * Returns the partition for a key (PAR-3), whatever its case, as it may be a session id (SES-20). Keyless messages,
     * and keys that count up, go round downwards while receivers go round upwards, so that
     * relying on an order across partitions fails at once, and always.
     */
    public int choose(@Nullable String key) {
        if (key != null) {
            return Math.floorMod(-Session.keyOf(key).hashCode(), count());
        }
        lastKeyless = Math.floorMod(lastKeyless - 1, count());
        return lastKeyless;
    }

    public boolean isLatest(long sequenceNumber) {
        return sequenceNumber == ((long) of(sequenceNumber) << SHIFT) + lastNumbers[of(sequenceNumber)];
    }

    /** Returns the partition's next sequence number: from 1, without gaps (SND-1). */
    public long nextNumber(int partition) {
        long count = ++lastNumbers[partition];
        if (context.journal().isOn()) {
            context.journal().record(new Effect.Numbered(entityPath, partition, count));
        }
        return ((long) partition << SHIFT) | count;
    }

    /** Adds how far each partition has counted, for a snapshot. */
    public void describe(List<Effect> effects) {
        for (int partition = 0; partition < count(); partition++) {
            effects.add(new Effect.Numbered(entityPath, partition, lastNumbers[partition]));
        }
    }

    public void restore(Effect.Numbered numbered) {
        lastNumbers[numbered.partition()] = numbered.count();
    }
}
