package io.pocketbus.core.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.TrueRuleFilter;
import io.pocketbus.core.RuleResult;
import io.pocketbus.core.Rules;
import java.util.Map;
import org.assertj.core.api.ThrowableAssertAlternative;

/** A message to try rules on, with an assertion for each way in which a filter can come out. */
record Trial(ServiceBusMessage message) {
    /** A message with these application properties, given as names and values in turn. */
    static Trial on(Object... namesAndValues) {
        ServiceBusMessage.Builder message = ServiceBusMessage.builder();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            message.applicationProperty((String) namesAndValues[i], namesAndValues[i + 1]);
        }
        return of(message);
    }

    static Trial of(ServiceBusMessage.Builder message) {
        return new Trial(message.build());
    }

    static ThrowableAssertAlternative<IllegalArgumentException> assertFilterRefused(String filter) {
        return assertThatIllegalArgumentException().as(filter).isThrownBy(() -> on().filter(filter));
    }

    static ThrowableAssertAlternative<IllegalArgumentException> assertActionRefused(String action) {
        return assertThatIllegalArgumentException().as(action).isThrownBy(() -> on().act(action));
    }

    static void assertFiltersRefused(String... filters) {
        for (String filter : filters) {
            assertFilterRefused(filter).withMessageContaining("expected");
        }
    }

    static void assertActionsRefused(String... actions) {
        for (String action : actions) {
            assertActionRefused(action).withMessageContaining("expected");
        }
    }

    RuleResult filter(String filter) {
        return Rules.evaluate(new SqlRuleFilter(filter), message);
    }

    RuleResult act(String action) {
        return Rules.evaluate(new TrueRuleFilter(), new SqlRuleAction(action), message);
    }

    /** The copy that an action makes, which must not fail. */
    ServiceBusMessage copyAfter(String action) {
        RuleResult result = act(action);
        assertThat(result.matched()).as("%s: %s", action, result).isTrue();
        return result.copy();
    }

    Map<String, Object> propertiesAfter(String action) {
        return copyAfter(action).applicationProperties();
    }

    /** The value of an expression, in its own type. */
    Object valueOf(String expression) {
        return propertiesAfter("SET result = " + expression).get("result");
    }

    /** Tells false from unknown by whether the negation matches. */
    String outcomeOf(String filter) {
        RuleResult result = filter(filter);
        if (result.failed() || result.matched()) {
            return result.failed() ? "error" : "true";
        }
        return filter("NOT (" + filter + ")").matched() ? "false" : "unknown";
    }

    Trial assertTrue(String... filters) {
        return assertOutcome("true", filters);
    }

    Trial assertFalse(String... filters) {
        return assertOutcome("false", filters);
    }

    Trial assertUnknown(String... filters) {
        return assertOutcome("unknown", filters);
    }

    Trial assertError(String... filters) {
        return assertOutcome("error", filters);
    }

    Trial assertActionsFail(String... actions) {
        for (String action : actions) {
            assertThat(act(action).errorReason()).as(action).isEqualTo("RuleActionException");
        }
        return this;
    }

    private Trial assertOutcome(String expected, String... filters) {
        for (String filter : filters) {
            assertThat(outcomeOf(filter)).as(filter).isEqualTo(expected);
        }
        return this;
    }
}
