package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.Dialect;
import java.util.List;

/**
 * Everything in which the two dialects differ.
 *
 * @param refusesMissingSessionId whether a session queue refuses a message without a session id, or dead-letters it
 * @param failedForwardsAreTransferDeadLetters whether they go to the transfer dead-letter queue, or the ordinary one
 * @param deadLettersFilterExceptionsByDefault what a subscription does that was not told
 * @param tooManyDeliveries a reason whose description may hold {@code {limit}}
 */
record DialectRules(
        Dialect dialect,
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
            Dialect.DOCUMENTED,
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
            Dialect.OBSERVED,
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

    // Each note tells the trace what the other dialect would have done.

    void noteMissingSessionId(Entity at, ServiceBusMessage message) {
        note(
                Dialect.Case.MISSING_SESSION_ID,
                at,
                message,
                other().refusesMissingSessionId
                        ? "would have refused the send, as the message has no session id"
                        : "would have accepted the message and dead-lettered it");
    }

    void noteFailedForward(Entity at, ServiceBusMessage message) {
        note(
                Dialect.Case.FAILED_FORWARD,
                at,
                message,
                other().failedForwardsAreTransferDeadLetters
                        ? "would have put it in the transfer dead-letter queue"
                        : "would have put it in the ordinary dead-letter queue");
    }

    void noteFilterException(Entity at, ServiceBusMessage message) {
        note(
                Dialect.Case.FILTER_EXCEPTION,
                at,
                message,
                other().deadLettersFilterExceptionsByDefault
                        ? "would have dead-lettered the copy"
                        : "would have dropped the copy");
    }

    void noteWording(MessageStore at, ServiceBusMessage message, DeadLetterReason reason) {
        if (at.broker.events.isListening()) {
            int limit = at.mailbox.options.maxDeliveryCount();
            int index = reasons(limit).indexOf(reason);
            if (index >= 0) {
                note(
                        Dialect.Case.REASON_WORDING,
                        at.mailbox.entity,
                        message,
                        "words the reason as: " + other().reasons(limit).get(index));
            }
        }
    }

    private List<DeadLetterReason> reasons(int limit) {
        return List.of(
                tooManyDeliveries(limit),
                expired,
                missingSessionId,
                forwardedWithoutSessionId,
                tooManyHops,
                headerTooLarge);
    }

    private DialectRules other() {
        return dialect == Dialect.OBSERVED ? DOCUMENTED : OBSERVED;
    }

    private void note(Dialect.Case met, Entity at, ServiceBusMessage message, String otherwise) {
        at.broker.events.remark(met, at, message, "Dialect." + other().dialect + " " + otherwise);
    }
}
