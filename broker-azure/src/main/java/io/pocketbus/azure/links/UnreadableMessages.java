package io.pocketbus.azure.links;

import io.pocketbus.spi.EntityPath;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.LoggerFactory;

/**
 * The entities that hold a message which the SDK cannot read: one whose body is AMQP's null.
 *
 * <p>Outside a session the SDK ends the link at such a message and drops those behind it, so they would use up their
 * deliveries together with it. Asking for one message at a time keeps them apart until it has been dead-lettered.
 */
final class UnreadableMessages {
    /** Twice the longest lock. An unreadable message that has not come again by then has gone. */
    private static final Duration MEMORY = Duration.ofMinutes(10);

    private final Map<EntityPath, Instant> lastMet = new ConcurrentHashMap<>();

    /** The SDK has no exception for it, only the null check in the constructor of its message body. */
    static boolean isCauseOf(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof NullPointerException && "'value' cannot be null.".equals(cause.getMessage())) {
                return true;
            }
        }
        return false;
    }

    void met(EntityPath path) {
        lastMet.put(path, Instant.now());
        LoggerFactory.getLogger(UnreadableMessages.class)
                .warn(
                        "A message of '{}' has a null value as its body, which Microsoft's Java SDK cannot read. It was"
                                + " passed over and stays on the service. Have its sender give it a body.",
                        path);
    }

    /** Returns how many of the wanted messages to ask for at once. */
    int limitCredit(EntityPath path, int wanted) {
        Instant met = lastMet.get(path);
        return met != null && Instant.now().isBefore(met.plus(MEMORY)) ? Math.min(wanted, 1) : wanted;
    }
}
