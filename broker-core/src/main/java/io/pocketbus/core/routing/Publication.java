package io.pocketbus.core.routing;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.core.delivery.StoredMessage;
import io.pocketbus.core.rules.sql.RuleInput;
import io.pocketbus.core.time.Timeline;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A message as a topic's rules see it. It refers to no entity, so the trace can keep it. */
public record Publication(
        ServiceBusMessage message,
        long sequenceNumber,
        Timeline timeline,
        long enqueuedAt,
        Duration timeToLive,
        @Nullable String deadLetterSource)
        implements RuleInput {

    static Publication of(StoredMessage stored, Timeline timeline) {
        return new Publication(
                stored.message(),
                stored.sequenceNumber(),
                timeline,
                stored.enqueuedAt(),
                stored.timeToLive(),
                stored.history().deadLetterSource());
    }

    /** Stamps a message as a topic with that default time to live would, though none is taking it in. */
    public static Publication stamped(
            ServiceBusMessage message, long sequenceNumber, Timeline timeline, long at, Duration ceiling) {
        Duration wanted = message.timeToLive();
        return new Publication(
                message,
                sequenceNumber,
                timeline,
                at,
                wanted == null || wanted.compareTo(ceiling) > 0 ? ceiling : wanted,
                null);
    }

    @Override
    public Instant enqueuedTime() {
        return timeline.instantAt(enqueuedAt);
    }

    @Override
    public Instant expiresAt() {
        return StoredMessage.shownExpiry(message, ServiceBusMessageState.ACTIVE, enqueuedTime(), timeToLive);
    }
}
