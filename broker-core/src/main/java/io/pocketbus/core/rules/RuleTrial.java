package io.pocketbus.core.rules;

import io.pocketbus.ServiceBusMessage;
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
        RuleIndex<String> topic = new RuleIndex<>();
        topic.add("subscription", rule);
        Result result = new Result();
        topic.route(input, result);
        return result.trial;
    }

    private static final class Result implements Copies<String> {
        private RuleTrial trial = new RuleTrial(false, null);

        @Override
        public void deliver(String subscription, ServiceBusMessage copy, CompiledRule rule) {
            trial = new RuleTrial(true, null);
        }

        @Override
        public void fail(
                String subscription, ServiceBusMessage copy, CompiledRule rule, String reason, String description) {
            trial = new RuleTrial(false, description);
        }
    }
}
