package io.pocketbus.core.policy;

import io.pocketbus.core.Dialect;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Everything in which the two dialects differ, but for the wording of {@link DeadLetterReasons}. */
public final class DialectRules {
    private static final DialectRules DOCUMENTED = new DialectRules(false);
    private static final DialectRules OBSERVED = new DialectRules(true);

    private final boolean observed;

    private DialectRules(boolean observed) {
        this.observed = observed;
    }

    public static DialectRules of(Dialect dialect) {
        return dialect == Dialect.OBSERVED ? OBSERVED : DOCUMENTED;
    }

    /** Tells whether a session queue refuses a message without a session id, rather than dead-letter it (SES-1). */
    public boolean refusesMissingSessionId() {
        return observed;
    }

    /** Tells whether a failed forward goes to the transfer dead-letter queue, rather than the ordinary one (FWD-7). */
    public boolean failedForwardsAreTransferDeadLetters() {
        return !observed;
    }

    /** Tells whether a subscription that was not told otherwise keeps the copy on which a rule failed (RUL-10). */
    public boolean deadLettersFilterExceptionsByDefault() {
        return observed;
    }

    /** Tells whether the message locks of a lost socket run out and count, rather than come free at once (LCK-12). */
    public boolean locksOutliveALostSocket() {
        return observed;
    }

    /** Tells whether an entity that requires sessions may have {@code forwardTo} (FWD-4). */
    public boolean sessionEntitiesMayForward() {
        return observed;
    }

    /** Tells whether a receiver on a topic's name may peek at the topic's scheduled messages (PEEK-7). */
    public boolean topicsCanBePeeked() {
        return observed;
    }

    /** Tells whether a JMS client id may have only one connection at a time (JMS-3). */
    public boolean jmsClientIdsAreUnique() {
        return !observed;
    }

    /** Returns the name of a queue or topic as the administration reports it (ENT-19). */
    public String reportedName(String asCreated) {
        return observed ? asCreated.toLowerCase(Locale.ROOT) : asCreated;
    }

    public DeadLetterReasons reasons() {
        return observed ? DeadLetterReasons.OBSERVED : DeadLetterReasons.DOCUMENTED;
    }

    /** Says what the other dialect would have done with a message that met the case. */
    public String otherwise(Dialect.Case met) {
        return other()
                + switch (met) {
                    case MISSING_SESSION_ID ->
                        observed
                                ? " would have accepted the message and dead-lettered it"
                                : " would have refused the send, as the message has no session id";
                    case FAILED_FORWARD ->
                        " would have put it in the " + (observed ? "transfer" : "ordinary") + " dead-letter queue";
                    case FILTER_EXCEPTION -> " would have " + (observed ? "dropped" : "dead-lettered") + " the copy";
                    case REASON_WORDING -> " words the reason as: ";
                };
    }

    /** Says how the other dialect words one of the broker's own reasons, or returns null for any other reason. */
    public @Nullable String otherWording(DeadLetterReason reason, int maxDeliveryCount) {
        int index = reasons().all(maxDeliveryCount).indexOf(reason);
        DeadLetterReasons others = (observed ? DOCUMENTED : OBSERVED).reasons();
        return index < 0
                ? null
                : otherwise(Dialect.Case.REASON_WORDING)
                        + others.all(maxDeliveryCount).get(index);
    }

    private String other() {
        return "Dialect." + (observed ? Dialect.DOCUMENTED : Dialect.OBSERVED);
    }
}
