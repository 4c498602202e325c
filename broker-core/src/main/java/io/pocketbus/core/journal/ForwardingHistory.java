package io.pocketbus.core.journal;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a message brings from the entities that it has passed through.
 *
 * @param hops how often it has been forwarded, which may be four times (FWD-6)
 * @param source the path that it was last forwarded from
 * @param timeToLive what the last entity left of its time to live, if one has had a say
 * @param deadLetterSource where it was dead-lettered, if it is a forwarded dead letter (FWD-10)
 * @param undeliveredTo where it was sent, if it is a send-via transfer that failed (TXN-8)
 * @param failedRule the rule that failed on it, if that is why it is a dead letter (RUL-10)
 */
public record ForwardingHistory(
        int hops,
        @Nullable String source,
        @Nullable Duration timeToLive,
        @Nullable String deadLetterSource,
        @Nullable String undeliveredTo,
        @Nullable String failedRule) {
    /** The history of a message that comes straight from its sender. */
    public static final ForwardingHistory DIRECT = new ForwardingHistory(0, null, null, null, null, null);

    private static final String FILTERING_ENGINE = "FilteringEngine";

    public static ForwardingHistory sentVia(String via) {
        return new ForwardingHistory(1, via, null, null, null, null);
    }

    public static ForwardingHistory undelivered(String destination) {
        return new ForwardingHistory(0, null, null, null, destination, null);
    }

    public ForwardingHistory forwardedFrom(String path, Duration remainingCeiling) {
        return new ForwardingHistory(hops + 1, path, remainingCeiling, deadLetterSource, null, null);
    }

    /** A forwarded dead letter starts a new time to live. */
    public ForwardingHistory forwardedAsDeadLetter(String path, String entity) {
        return new ForwardingHistory(hops + 1, path, null, entity, null, null);
    }

    public ForwardingHistory failedOn(String rule) {
        return new ForwardingHistory(hops, source, null, FILTERING_ENGINE, null, rule);
    }
}
