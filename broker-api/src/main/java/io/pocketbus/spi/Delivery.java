package io.pocketbus.spi;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageState;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A message with what the broker knew of it when it was received or peeked. It does not change afterwards. */
public interface Delivery {
    /** The application property that says why a message was dead-lettered (DLQ-7). */
    String DEAD_LETTER_REASON = "DeadLetterReason";
    /** The application property that describes a dead-lettering further. */
    String DEAD_LETTER_DESCRIPTION = "DeadLetterErrorDescription";

    /** Returns the message as it is sent again: without the reason and description of a dead letter (MSG-8). */
    static ServiceBusMessage withoutDeadLetterData(ServiceBusMessage message) {
        return message.toBuilder()
                .removeApplicationProperty(DEAD_LETTER_REASON)
                .removeApplicationProperty(DEAD_LETTER_DESCRIPTION)
                .build();
    }

    /** Returns the content. */
    ServiceBusMessage message();

    /** Returns the message's number in its entity. */
    long sequenceNumber();

    /** Returns the number that the topic gave a subscription's message; for others, the sequence number. */
    long enqueuedSequenceNumber();

    /** Returns when the entity accepted the message. */
    Instant enqueuedTime();

    /** Returns the time to live after the entity's ceiling was applied. */
    Duration timeToLive();

    /** Returns when the message expires, at the latest the end of the year 9999. */
    Instant expiresAt();

    /** Returns how many earlier deliveries counted: 0 on the first. */
    int deliveryCount();

    /** Returns the message's state. */
    ServiceBusMessageState state();

    /** Returns the lock's token, unless the message was peeked or deleted. */
    @Nullable
    UUID lockToken();

    /** Returns when the lock was first due to end; null without a lock, and in a session (SES-12). */
    @Nullable
    Instant lockedUntil();

    /** Returns where a forwarded dead letter was dead-lettered. */
    @Nullable
    String deadLetterSource();
}
