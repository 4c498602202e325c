package io.pocketbus.core.routing;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.core.delivery.StoredMessage;
import io.pocketbus.core.entity.Subscription;
import io.pocketbus.core.rules.CompiledRule;
import io.pocketbus.core.rules.Copies;
import io.pocketbus.core.rules.RuleIndex;
import io.pocketbus.core.rules.sql.RuleInput;
import io.pocketbus.core.time.Timeline;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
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

    /** Returns the copies that the rules would make, and stores none. */
    List<Copy> copiesBy(RuleIndex<Subscription> rules) {
        List<Copy> copies = new ArrayList<>();
        rules.route(this, new Copies<>() {
            @Override
            public void deliver(Subscription to, ServiceBusMessage copy, CompiledRule rule) {
                copies.add(new Copy(to, copy, false));
            }

            @Override
            public void fail(Subscription to, ServiceBusMessage copy, CompiledRule rule, String reason, String why) {
                copies.add(new Copy(to, copy, true));
            }
        });
        return copies;
    }

    /** What one rule makes of the message, if it selects it or fails on it. */
    record Copy(Subscription to, ServiceBusMessage message, boolean failed) {}
}
