package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.spi.Delivery;
import org.jspecify.annotations.Nullable;

/** Why a message is dead-lettered. A receiver may leave either part out (SET-3). */
record DeadLetterReason(@Nullable String reason, @Nullable String description) {
    /** Returns the message with both parts as application properties (DLQ-7). */
    ServiceBusMessage writeOn(ServiceBusMessage message) {
        ServiceBusMessage.Builder builder = message.toBuilder();
        if (reason != null) {
            builder.applicationProperty(Delivery.DEAD_LETTER_REASON, reason);
        }
        if (description != null) {
            builder.applicationProperty(Delivery.DEAD_LETTER_DESCRIPTION, description);
        }
        return builder.build();
    }

    @Override
    public String toString() {
        return (reason == null ? "no reason given" : reason) + (description == null ? "" : ": " + description);
    }
}
