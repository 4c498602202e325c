package io.pocketbus.fuzz;

import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.TrueRuleFilter;
import io.pocketbus.core.RuleResult;

/** Any text is refused or run as an action, which gives a copy of bounded size whether or not it fails. */
public final class ActionFuzzer {
    /** 32 statements, each setting 128K characters of up to 3 bytes. */
    private static final int LARGEST_COPY = 13 * 1024 * 1024;

    private ActionFuzzer() {}

    public static void fuzzerTestOneInput(byte[] data) {
        RuleResult result = RuleFuzzing.evaluateOrNull(new TrueRuleFilter(), new SqlRuleAction(RuleFuzzing.text(data)));
        if (result != null) {
            RuleFuzzing.check(result.copy().sizeInBytes() < LARGEST_COPY, "The copy is too large");
            RuleFuzzing.check(result.copy().messageId().equals(RuleFuzzing.MESSAGE.messageId()), "The id changed");
        }
    }
}
