package io.pocketbus.core.rules;

import io.pocketbus.ServiceBusMessage;
import org.jspecify.annotations.Nullable;

/**
 * What a rule would make of a message that it selects or fails on, for a subscription of type {@code S}.
 *
 * @param failureReason the dead-letter reason, if its filter or action failed
 */
public record Copy<S>(
        S subscription,
        ServiceBusMessage message,
        @Nullable String failureReason,
        @Nullable String failureDescription) {
    public boolean failed() {
        return failureReason != null;
    }
}
