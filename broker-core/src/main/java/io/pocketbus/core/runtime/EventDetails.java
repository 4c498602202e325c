package io.pocketbus.core.runtime;

import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.BrokerEvent.Kind;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.policy.DeadLetterReason;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The fields of a {@link BrokerEvent} that only some kinds have. */
public record EventDetails(
        @Nullable String reason,
        @Nullable String description,
        @Nullable String rule,
        @Nullable String source,
        @Nullable String destination,
        @Nullable ServiceBusException exception,
        @Nullable Duration limit,
        Dialect.@Nullable Case dialectCase) {
    public static final EventDetails NONE = new EventDetails(null, null, null, null, null, null, null, null);

    public static EventDetails because(@Nullable String description) {
        return description == null ? NONE : new EventDetails(null, description, null, null, null, null, null, null);
    }

    public static EventDetails deadLettered(String source, DeadLetterReason why) {
        return new EventDetails(why.reason(), why.description(), null, source, null, null, null, null);
    }

    public static EventDetails byRule(String rule) {
        return new EventDetails(null, null, rule, null, null, null, null, null);
    }

    public static EventDetails failedRule(String rule, String reason, String description) {
        return new EventDetails(reason, description, rule, null, null, null, null, null);
    }

    public static EventDetails from(@Nullable String source) {
        return source == null ? NONE : new EventDetails(null, null, null, source, null, null, null, null);
    }

    public static EventDetails to(String destination) {
        return new EventDetails(null, null, null, null, destination, null, null, null);
    }

    public static EventDetails refused(ServiceBusException exception) {
        return new EventDetails(null, null, null, null, null, exception, null, null);
    }

    public static EventDetails limitedBy(Duration limit) {
        return new EventDetails(null, null, null, null, null, null, limit, null);
    }

    static EventDetails dialectCase(Dialect.Case met, String otherwise) {
        return new EventDetails(null, otherwise, null, null, null, null, null, met);
    }

    /** Returns the whole event. */
    public BrokerEvent toEvent(
            long number,
            Kind kind,
            Instant time,
            String path,
            ServiceBusMessage message,
            long sequenceNumber,
            int deliveries) {
        return new BrokerEvent(
                number,
                kind,
                time,
                path,
                message,
                sequenceNumber,
                deliveries,
                reason,
                description,
                rule,
                source,
                destination,
                exception,
                limit,
                dialectCase);
    }
}
