package io.pocketbus.amqp.links;

import io.pocketbus.amqp.errors.Failure;
import io.pocketbus.amqp.messages.Fields;
import java.util.Map;
import java.util.Objects;
import org.apache.qpid.protonj2.types.DescribedType;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnknownDescribedType;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.jspecify.annotations.Nullable;

/**
 * What a receiver asks for in its link's source. What would not be served is refused, since a client that asked to
 * browse or to filter would otherwise consume messages that it meant to leave.
 */
final class ReceiverSource {
    private static final Symbol SESSION_FILTER = Symbol.valueOf("com.microsoft:session-filter");
    private static final Symbol MOVE = Symbol.valueOf("move");

    private final Source asked;
    private final Map<Symbol, Object> filters;

    ReceiverSource(Source asked) {
        this.asked = asked;
        filters = Objects.requireNonNullElse(asked.getFilter(), Map.of());
        Symbol mode = asked.getDistributionMode();
        if (mode != null && !mode.equals(MOVE)) {
            throw Failure.notImplemented("A receiver cannot have the distribution mode '" + mode + "'. To look at"
                    + " messages and leave them, peek.");
        }
        for (Object name : filters.keySet()) {
            if (!SESSION_FILTER.equals(name)) {
                throw Failure.notImplemented("A receiver cannot have the filter '" + name + "'. To get only some"
                        + " messages, receive from a subscription with a rule.");
            }
        }
    }

    /** Tells whether a session is asked for, which the filter's key says even with a null value (WIRE-19). */
    boolean wantsSession() {
        return filters.containsKey(SESSION_FILTER);
    }

    /** Returns the session's id, or null for the next available one. */
    @Nullable
    String sessionId() {
        Object value = filters.get(SESSION_FILTER);
        return Fields.text(
                "The session filter", value instanceof DescribedType described ? described.getDescribed() : value);
    }

    /** Returns the source to answer with, which states only what is in force. */
    Source inForce(@Nullable String acceptedSessionId) {
        Source source = new Source().setAddress(asked.getAddress()).setDistributionMode(asked.getDistributionMode());
        if (acceptedSessionId != null) {
            // Go checks the id against its own spelling, and reads the filter only in the form in which it sent it.
            String id = Objects.requireNonNullElse(sessionId(), acceptedSessionId);
            Object value = filters.get(SESSION_FILTER) instanceof DescribedType described
                    ? new UnknownDescribedType(described.getDescriptor(), id)
                    : id;
            source.setFilter(Map.of(SESSION_FILTER, value));
        }
        return source;
    }
}
