package io.pocketbus.azure.suite;

import static java.util.Map.entry;

import java.util.Map;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Skips the behaviour tests that cannot pass through the SDK, for the reasons that docs/azure.md gives users. */
public final class Differences implements ExecutionCondition {
    private static final String NO_CANCEL_IN_TRANSACTION = "the SDK cannot cancel scheduled messages in a transaction";
    private static final String NO_STATE_IN_TRANSACTION = "the SDK cannot set a session's state in a transaction";
    private static final String SILENT_CANCEL = "the SDK hides that a cancelled message was not found";
    private static final String SILENT_SEND = "the SDK hides the refusal of a send in a transaction";
    private static final String LATE_REFUSAL =
            "a transaction's settlements are sent, and refused, only with its commit";
    private static final String SIZE_RESERVE = "the SDK keeps a 64th of the size limit in reserve";

    static final Map<String, String> REASONS = Map.ofEntries(
            entry("TransactionTest.schedulingAndCancellingTakePart", NO_CANCEL_IN_TRANSACTION),
            entry("FailedCommitTest.aCommitAfterTheCancelledMessageActivatedAppliesNothing", NO_CANCEL_IN_TRANSACTION),
            entry("TransactionTest.sessionStateChangesTogetherWithASettlement", NO_STATE_IN_TRANSACTION),
            entry("FailedCommitTest.aCommitAfterTheSessionLockExpiredAppliesNothing", NO_STATE_IN_TRANSACTION),
            entry("SchedulingTest.cancellingAtActivationIsTooLate", SILENT_CANCEL),
            entry("SchedulingTest.onlyAScheduledMessagesNumberCanBeCancelled", SILENT_CANCEL),
            entry("DuplicateDetectionTest.theNumberOfADroppedDuplicateCancelsNothing", SILENT_CANCEL),
            entry("FailedCommitTest.oneTransactionCannotSettleAMessageTwice", LATE_REFUSAL),
            entry("PartitionTest.aTransactionsSettlementsNeedOnePartition", LATE_REFUSAL),
            entry("MessageContentTest.theSizeLimitCountsBodyAndProperties", SIZE_RESERVE),
            entry("TierTest.theTierLimitsAMessageAndABatch", SIZE_RESERVE),
            entry("TierTest.premiumCanRaiseTheLimitForAMessageButNotForABatch", SIZE_RESERVE),
            entry("TransactionTest.aSecondEntityIsNotAllowed", SILENT_SEND),
            entry("TransactionTest.aTransactionSendsAtMostAHundredMessages", SILENT_SEND),
            entry("PartitionTest.aTransactionsSendsNeedTheSameKey", SILENT_SEND));

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        String reason = context.getTestMethod().isPresent() ? REASONS.get(nameOf(context)) : null;
        return reason == null
                ? ConditionEvaluationResult.enabled("no known difference")
                : ConditionEvaluationResult.disabled(reason);
    }

    static String nameOf(ExtensionContext context) {
        return context.getRequiredTestClass().getSimpleName() + "."
                + context.getRequiredTestMethod().getName();
    }
}
