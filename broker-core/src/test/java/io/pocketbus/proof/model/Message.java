package io.pocketbus.proof.model;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.admin.EntityOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The model's record of a message in one place. */
final class Message {
    private static final Instant NEVER = Instant.parse("9999-12-31T23:59:59.9999999Z");

    ServiceBusMessage content;
    long number;
    long enqueuedNumber;
    Instant enqueuedTime;
    Duration timeToLive;
    int hops;
    String deadLetterSource;
    Entity undeliveredTo;
    String failedRule;
    ServiceBusMessageState state = ServiceBusMessageState.ACTIVE;
    int deliveryCount;
    Link.Receipt lock;

    Message(ServiceBusMessage content, int hops, Duration timeToLive, String deadLetterSource) {
        this.content = content;
        this.hops = hops;
        this.timeToLive = timeToLive == null ? EntityOptions.UNLIMITED : timeToLive;
        this.deadLetterSource = deadLetterSource;
    }

    static Message sent(ServiceBusMessage content, int hops) {
        return new Message(content, hops, content.timeToLive(), null);
    }

    /** SND-1 */
    Message stamp(long given, Instant now) {
        number = given;
        enqueuedNumber = given;
        enqueuedTime = now;
        return this;
    }

    /** TTL-2, TTL-3 */
    Message limitedBy(Entity entity) {
        timeToLive = Collections.min(List.of(timeToLive, entity.options.defaultMessageTimeToLive()));
        return this;
    }

    /** PAR-5 */
    int partition() {
        return (int) (number >> 48);
    }

    boolean isAvailable() {
        return state == ServiceBusMessageState.ACTIVE && lock == null;
    }

    /** TTL-1, TTL-8 */
    Instant expiresAt() {
        Instant start = state == ServiceBusMessageState.SCHEDULED ? content.scheduledEnqueueTime() : enqueuedTime;
        return Collections.min(List.of(NEVER, start.plus(timeToLive)));
    }

    Seen inspected() {
        return seen(lock == null ? null : lock.link.session == null ? lock.until : lock.link.session.until, null);
    }

    Seen shown(Instant lockedUntil) {
        return seen(lockedUntil, Arrays.asList(enqueuedNumber, deadLetterSource));
    }

    private Seen seen(Instant lockedUntil, List<?> origin) {
        return new Seen(
                content.messageId(),
                content.sessionId(),
                Seen.comparable(content.applicationProperties()),
                number,
                state,
                deliveryCount,
                enqueuedTime,
                expiresAt(),
                lockedUntil,
                origin);
    }
}
