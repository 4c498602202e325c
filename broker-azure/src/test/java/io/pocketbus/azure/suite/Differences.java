package io.pocketbus.azure.suite;

import static java.util.Map.entry;

import java.util.Map;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Skips the behaviour tests that cannot pass through the SDK. docs/azure.md lists each, as a test checks. */
public final class Differences implements ExecutionCondition {
    private static final String NO_CANCEL_IN_TRANSACTION = "the SDK cannot cancel scheduled messages in a transaction";
    private static final String NO_STATE_IN_TRANSACTION = "the SDK cannot set a session's state in a transaction";
    private static final String SILENT_CANCEL = "the SDK hides that a cancelled message was not found";
    private static final String SILENT_SEND = "the SDK hides the refusal of a send in a transaction";

    static final Map<String, String> REASONS = Map.ofEntries(
            entry("TransactionTest.schedulingAndCancellingTakePart", NO_CANCEL_IN_TRANSACTION),
            entry("FailedCommitTest.aCommitAfterTheCancelledMessageActivatedAppliesNothing", NO_CANCEL_IN_TRANSACTION),
            entry("TransactionTest.sessionStateChangesTogetherWithASettlement", NO_STATE_IN_TRANSACTION),
            entry("FailedCommitTest.aCommitAfterTheSessionLockExpiredAppliesNothing", NO_STATE_IN_TRANSACTION),
            entry("SchedulingTest.cancellingAtActivationIsTooLate", SILENT_CANCEL),
            entry("SchedulingTest.onlyAScheduledMessagesNumberCanBeCancelled", SILENT_CANCEL),
            entry("DuplicateDetectionTest.theNumberOfADroppedDuplicateCancelsNothing", SILENT_CANCEL),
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
