package io.pocketbus.core.rules;

import io.pocketbus.core.rules.sql.Readings;
import io.pocketbus.core.rules.sql.RuleInput;
import io.pocketbus.core.rules.sql.SqlFilter;
import org.jspecify.annotations.Nullable;

/**
 * One rule applied to one message on its own, by the code that a topic uses.
 *
 * @param matched whether the subscription would get a copy
 * @param failure why the filter or the action failed, if one did
 */
public record RuleTrial(boolean matched, @Nullable String failure) {
    /** Applies the rule, and reports the properties that its filter reads. */
    public static RuleTrial of(CompiledRule rule, RuleInput input, Readings.Reader reader) {
        SqlFilter sql = rule.sql();
        if (sql != null) {
            Readings.report(sql, input, reader);
        }
        for (Condition condition : rule.conditions()) {
            Object value = condition.field().read(input.message());
            reader.read(condition.field().label(), value != null, value);
        }
        Copy<?> copy = RuleIndex.copyBy(rule, input);
        return copy == null ? new RuleTrial(false, null) : new RuleTrial(!copy.failed(), copy.failureDescription());
    }
}
