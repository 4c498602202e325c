package io.pocketbus.core.engine;

import io.pocketbus.core.Dialect;

/**
 * Everything in which the two dialects differ.
 *
 * @param refusesMissingSessionId whether a session queue refuses a message without a session id, or dead-letters it
 * @param failedForwardsAreTransferDeadLetters whether they go to the transfer dead-letter queue, or the ordinary one
 * @param deadLettersFilterExceptionsByDefault what a subscription does that was not told
 * @param tooManyDeliveries a reason whose description may hold {@code {limit}}
 */
record DialectRules(
        boolean refusesMissingSessionId,
        boolean failedForwardsAreTransferDeadLetters,
        boolean deadLettersFilterExceptionsByDefault,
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

    private static final DialectRules DOCUMENTED = new DialectRules(
            /* refusesMissingSessionId= */ false,
            /* failedForwardsAreTransferDeadLetters= */ true,
            /* deadLettersFilterExceptionsByDefault= */ false,
            new DeadLetterReason(
                    "MaxDeliveryCountExceeded", "Message couldn't be consumed after maximum delivery attempts."),
            new DeadLetterReason("TTLExpiredException", "The message expired and was dead-lettered."),
            new DeadLetterReason("Session ID is null", NEEDS_SESSION_ID),
            new DeadLetterReason("Session ID is null", NEEDS_SESSION_ID),
            new DeadLetterReason("MaxTransferHopCountExceeded", HOP_LIMIT),
            new DeadLetterReason("HeaderSizeExceeded", "The size quota for this stream exceeded the limit."));

    private static final DialectRules OBSERVED = new DialectRules(
            /* refusesMissingSessionId= */ true,
            /* failedForwardsAreTransferDeadLetters= */ false,
            /* deadLettersFilterExceptionsByDefault= */ true,
            new DeadLetterReason(
                    "MaxDeliveryCountExceeded", "Message could not be consumed after {limit} delivery attempts."),
            new DeadLetterReason("TTLExpiredException", "The message expired and was dead lettered."),
            new DeadLetterReason("Session id is null.", NEEDS_SESSION_ID),
            new DeadLetterReason(
                    "The SessionId was not set on a message, and it cannot be sent to the entity.", NEEDS_SESSION_ID),
            new DeadLetterReason("Maximum transfer hop count is exceeded.", HOP_LIMIT),
            new DeadLetterReason("HeaderSizeExceeded", "The size quota for this stream has been exceeded."));

    static DialectRules of(Dialect dialect) {
        return dialect == Dialect.OBSERVED ? OBSERVED : DOCUMENTED;
    }

    DeadLetterReason tooManyDeliveries(int limit) {
        String description = String.valueOf(tooManyDeliveries.description());
        return new DeadLetterReason(tooManyDeliveries.reason(), description.replace("{limit}", String.valueOf(limit)));
    }
}
