package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusMessage;
import org.jspecify.annotations.Nullable;

/** Places an entity's messages and numbers them. An entity that is not partitioned has one partition. */
final class Partitions {
    /** The top 16 bits of a sequence number name its partition (PAR-5). */
    private static final int SHIFT = 48;

    private final long[] lastNumbers;
    private int lastKeyless;

    Partitions(int count) {
        lastNumbers = new long[count];
    }

    static int of(long sequenceNumber) {
        return (int) (sequenceNumber >>> SHIFT);
    }

    static long firstNumberAfter(int partition) {
        return (partition + 1L) << SHIFT;
    }

    /** Returns the key that the sender chose (PAR-2). */
    static @Nullable String explicitKey(ServiceBusMessage message) {
        return message.sessionId() != null ? message.sessionId() : message.partitionKey();
    }

    int count() {
        return lastNumbers.length;
    }

    /**
     * Returns the partition for a key (PAR-3). Keyless messages, and keys that count up, go round downwards while receivers go round upwards, so
     * that relying on an order across partitions fails at once, and always.
     */
    int choose(@Nullable String key) {
        if (key != null) {
            return Math.floorMod(-key.hashCode(), count());
        }
        lastKeyless = Math.floorMod(lastKeyless - 1, count());
        return lastKeyless;
    }

    boolean isLatest(long sequenceNumber) {
        return sequenceNumber == ((long) of(sequenceNumber) << SHIFT) + lastNumbers[of(sequenceNumber)];
    }

    /** Returns the partition's next sequence number: from 1, without gaps (SND-1). */
    long nextNumber(int partition) {
        return ((long) partition << SHIFT) | ++lastNumbers[partition];
    }
}
