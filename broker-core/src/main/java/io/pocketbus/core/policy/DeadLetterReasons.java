package io.pocketbus.core.policy;

import java.util.List;

/**
 * The broker's own reasons for dead-lettering, in one dialect's words (DLQ-8 to DLQ-12).
 *
 * @param tooManyDeliveries a reason whose description may hold {@code {limit}}
 */
public record DeadLetterReasons(
        DeadLetterReason tooManyDeliveries,
        DeadLetterReason expired,
        DeadLetterReason missingSessionId,
        DeadLetterReason forwardedWithoutSessionId,
        DeadLetterReason tooManyHops,
        DeadLetterReason headerTooLarge) {
    private static final String NEEDS_SESSION_ID =
            "Session enabled entity doesn't allow a message whose session identifier is null.";
    private static final String HOP_LIMIT = "The maximum number of allowed hops when forwarding between queues exceeded"
            + " the limit. This value is set to 4.";

    static final DeadLetterReasons DOCUMENTED = new DeadLetterReasons(
            new DeadLetterReason(
                    "MaxDeliveryCountExceeded", "Message couldn't be consumed after maximum delivery attempts."),
            new DeadLetterReason("TTLExpiredException", "The message expired and was dead-lettered."),
            new DeadLetterReason("Session ID is null", NEEDS_SESSION_ID),
            new DeadLetterReason("Session ID is null", NEEDS_SESSION_ID),
            new DeadLetterReason("MaxTransferHopCountExceeded", HOP_LIMIT),
            new DeadLetterReason("HeaderSizeExceeded", "The size quota for this stream exceeded the limit."));

    static final DeadLetterReasons OBSERVED = new DeadLetterReasons(
            new DeadLetterReason(
                    "MaxDeliveryCountExceeded", "Message could not be consumed after {limit} delivery attempts."),
            new DeadLetterReason("TTLExpiredException", "The message expired and was dead lettered."),
            new DeadLetterReason("Session id is null.", NEEDS_SESSION_ID),
            new DeadLetterReason(
                    "The SessionId was not set on a message, and it cannot be sent to the entity.", NEEDS_SESSION_ID),
            new DeadLetterReason("Maximum transfer hop count is exceeded.", HOP_LIMIT),
            new DeadLetterReason("HeaderSizeExceeded", "The size quota for this stream has been exceeded."));

    public DeadLetterReason tooManyDeliveries(int limit) {
        String description = String.valueOf(tooManyDeliveries.description());
        return new DeadLetterReason(tooManyDeliveries.reason(), description.replace("{limit}", String.valueOf(limit)));
    }

    List<DeadLetterReason> all(int maxDeliveryCount) {
        return List.of(
                tooManyDeliveries(maxDeliveryCount),
                expired,
                missingSessionId,
                forwardedWithoutSessionId,
                tooManyHops,
                headerTooLarge);
    }
}
