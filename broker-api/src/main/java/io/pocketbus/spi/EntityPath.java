package io.pocketbus.spi;

import io.pocketbus.ServiceBusSubQueue;
import org.jspecify.annotations.Nullable;

/**
 * The address of a queue, topic or subscription, or of one of their sub-queues (DLQ-2).
 *
 * @param name the queue or topic
 * @param subscription the subscription of that topic, if one is meant
 * @param subQueue the sub-queue, if one is meant
 */
public record EntityPath(
        String name,
        @Nullable String subscription,
        @Nullable ServiceBusSubQueue subQueue) {
    private static final String SUBSCRIPTIONS = "/Subscriptions/";
    private static final String DEAD_LETTER = "/$DeadLetterQueue";
    private static final String TRANSFER_DEAD_LETTER = "/$Transfer/$DeadLetterQueue";

    /** Checks that the names are not blank. */
    public EntityPath {
        if (name.isBlank() || (subscription != null && subscription.isBlank())) {
            throw new IllegalArgumentException("The name of a queue, topic or subscription must not be blank.");
        }
    }

    /** Reads a path such as {@code orders} or {@code events/subscriptions/audit/$deadletterqueue}, in any case. */
    public static EntityPath parse(String path) {
        ServiceBusSubQueue subQueue = null;
        int end = path.length();
        if (standsBefore(path, end, TRANSFER_DEAD_LETTER)) {
            subQueue = ServiceBusSubQueue.TRANSFER_DEAD_LETTER;
            end -= TRANSFER_DEAD_LETTER.length();
        } else if (standsBefore(path, end, DEAD_LETTER)) {
            subQueue = ServiceBusSubQueue.DEAD_LETTER;
            end -= DEAD_LETTER.length();
        }
        int lastSegment = path.lastIndexOf('/', end - 1) + 1;
        if (standsBefore(path, lastSegment, SUBSCRIPTIONS)) {
            String topic = path.substring(0, lastSegment - SUBSCRIPTIONS.length());
            return new EntityPath(topic, path.substring(lastSegment, end), subQueue);
        }
        return new EntityPath(path.substring(0, end), null, subQueue);
    }

    /** Returns the path of the given sub-queue of this entity, or with null, of the entity itself. */
    public EntityPath withSubQueue(@Nullable ServiceBusSubQueue value) {
        return new EntityPath(name, subscription, value);
    }

    @Override
    public String toString() {
        String entity = subscription == null ? name : name + SUBSCRIPTIONS + subscription;
        if (subQueue == null) {
            return entity;
        }
        return entity + (subQueue == ServiceBusSubQueue.DEAD_LETTER ? DEAD_LETTER : TRANSFER_DEAD_LETTER);
    }

    private static boolean standsBefore(String path, int end, String part) {
        boolean matches = path.regionMatches(true, end - part.length(), part, 0, part.length());
        // Ignoring case, the JDK takes the Turkish ı and İ for i.
        for (int i = end - part.length(); matches && i < end; i++) {
            matches = path.charAt(i) < 128;
        }
        return matches;
    }
}
