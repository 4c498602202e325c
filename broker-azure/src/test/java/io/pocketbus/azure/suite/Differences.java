package io.pocketbus.azure.suite;

import java.util.Map;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Skips the behaviour tests that cannot pass through the SDK. docs/azure.md lists each, as a test checks. */
public final class Differences implements ExecutionCondition {
    static final Map<String, String> REASONS = Map.of();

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
