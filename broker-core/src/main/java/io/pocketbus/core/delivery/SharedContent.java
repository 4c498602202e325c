package io.pocketbus.core.delivery;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.memory.Weights;
import io.pocketbus.spi.Plumbing;
import org.jspecify.annotations.Nullable;

/**
 * Counts the stored copies of one message that a topic has fanned out, so that their common content is paid for once:
 * once against that topic's size, and once against the memory budget wherever the copies are forwarded.
 */
public final class SharedContent {
    private final Usage topic;
    private final ServiceBusMessage original;

    /** The count of the first topic that the message passed, which may be this one. It alone charges the budget. */
    private final SharedContent first;

    private int copies;
    private int copiesInTopic;
    private int copiesInNamespace;

    /** Starts the count for a topic, given that of the topic before it, if there was one. */
    public SharedContent(Usage topic, ServiceBusMessage original, @Nullable SharedContent earlier) {
        this.topic = topic;
        this.original = original;
        first = earlier == null ? this : earlier.first;
    }

    /** Tells whether any of this topic's copies is still stored, there or wherever it was forwarded. */
    public boolean hasCopies() {
        return copies > 0;
    }

    /** Counts a copy in (+1) or out (-1), and returns the bytes of body that it brings to the entity or takes away. */
    long countBodyBytes(Usage entity, int change) {
        if (entity.equals(topic)) {
            copiesInTopic += change;
            if (!isFirstOrLast(copiesInTopic, change)) {
                return 0;
            }
        }
        // Measured on the original: a changed copy has lost its size on the wire, and would give back another amount.
        return (long) original.sizeInBytes() - Plumbing.propertiesSize(original);
    }

    /** Counts a copy in (+1) or out (-1), and returns the heap that it brings or takes away. */
    @SuppressWarnings("ReferenceEquality") // Only a changed copy is another object.
    long countWeight(ServiceBusMessage copy, int change) {
        copies += change;
        first.copiesInNamespace += change;
        return Weights.RECORD
                + (copy == first.original ? 0 : Weights.withoutBody(copy))
                + (isFirstOrLast(first.copiesInNamespace, change) ? Weights.ofContent(first.original) : 0);
    }

    private static boolean isFirstOrLast(int count, int change) {
        return count == (change > 0 ? 1 : 0);
    }
}
