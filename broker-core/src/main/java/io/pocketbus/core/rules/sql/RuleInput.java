package io.pocketbus.core.rules.sql;

import io.pocketbus.ServiceBusMessage;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A message as rules see it: what the sender wrote, and what the topic stamped on it. */
public interface RuleInput {
    ServiceBusMessage message();

    long sequenceNumber();

    Instant enqueuedTime();

    /** The time to live that applies, after the topic's ceiling. */
    Duration timeToLive();

    Instant expiresAt();

    @Nullable
    String deadLetterSource();
}
