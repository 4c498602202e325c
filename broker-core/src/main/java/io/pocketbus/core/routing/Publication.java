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
record Publication(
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

    @Override
    public Instant enqueuedTime() {
        return timeline.instantAt(enqueuedAt);
    }

    @Override
    public Instant expiresAt() {
        return StoredMessage.shownExpiry(message, ServiceBusMessageState.ACTIVE, enqueuedTime(), timeToLive);
    }
}
