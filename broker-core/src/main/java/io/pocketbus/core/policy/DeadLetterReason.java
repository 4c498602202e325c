package io.pocketbus.core.policy;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.spi.Delivery;
import org.jspecify.annotations.Nullable;

/** Why a message is dead-lettered. A receiver may leave either part out (SET-3). */
public record DeadLetterReason(
        @Nullable String reason, @Nullable String description) {
    private static final int SHORT_LENGTH = 64;

    /** Returns the message with both parts as application properties (DLQ-7). */
    public ServiceBusMessage writeOn(ServiceBusMessage message) {
        ServiceBusMessage.Builder builder = message.toBuilder();
        if (reason != null) {
            builder.applicationProperty(Delivery.DEAD_LETTER_REASON, reason);
        }
        if (description != null) {
            builder.applicationProperty(Delivery.DEAD_LETTER_DESCRIPTION, description);
        }
        return builder.build();
    }

    /** Returns it with each part cut to a few words, for when memory is short. */
    public DeadLetterReason shortened() {
        return new DeadLetterReason(shorten(reason), shorten(description));
    }

    @Override
    public String toString() {
        return (reason == null ? "no reason given" : reason) + (description == null ? "" : ": " + description);
    }

    private static @Nullable String shorten(@Nullable String text) {
        if (text == null || text.codePointCount(0, text.length()) <= SHORT_LENGTH) {
            return text;
        }
        return text.substring(0, text.offsetByCodePoints(0, SHORT_LENGTH - 3)) + "...";
    }
}
