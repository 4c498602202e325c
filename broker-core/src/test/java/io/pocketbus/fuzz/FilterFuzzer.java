package io.pocketbus.fuzz;

import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.core.RuleResult;
import java.util.Locale;

/** Any text is refused or evaluated as a filter, and its negation fails alike and never matches along with it. */
public final class FilterFuzzer {
    private FilterFuzzer() {}

    public static void fuzzerTestOneInput(byte[] data) {
        String text = RuleFuzzing.text(data);
        RuleResult result = RuleFuzzing.evaluateOrNull(new SqlRuleFilter(text), null);
        if (result == null || text.toLowerCase(Locale.ROOT).contains("newid")) {
            return;
        }
        RuleResult negation = RuleFuzzing.evaluateOrNull(new SqlRuleFilter("NOT (" + text + ")"), null);
        RuleFuzzing.check(
                negation == null || (negation.failed() == result.failed() && !(negation.matched() && result.matched())),
                result + " contradicts " + negation);
    }
}
