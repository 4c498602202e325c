package io.pocketbus.core.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.core.RuleResult;
import io.pocketbus.core.Rules;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs {@code filter-cases.jsonl}. Its expected values are model-labelled from the source that each case cites:
 * Microsoft's articles and SDK tests, users' reports, or the trials of a live namespace that are published in the GitHub
 * repository gkinsman/AlmostServiceBus. An integer there is a {@code Long}.
 */
class FilterCasesTest {
    /** {@code after} is the copy's application properties, less {@code RuleName}. */
    record Case(
            String filter,
            String action,
            Map<String, Object> properties,
            Map<String, String> system,
            String expect,
            Map<String, Object> after,
            String source) {}

    @TestFactory
    Stream<DynamicTest> everyCaseComesOutAsItsSourceSays() throws IOException {
        try (InputStream lines = getClass().getResourceAsStream("filter-cases.jsonl")) {
            List<Case> cases = new ObjectMapper()
                    .enable(DeserializationFeature.USE_LONG_FOR_INTS)
                    .readerFor(Case.class)
                    .<Case>readValues(lines)
                    .readAll();
            assertThat(cases).isNotEmpty();
            return cases.stream().map(each -> DynamicTest.dynamicTest(each.filter(), () -> check(each)));
        }
    }

    private static void check(Case example) {
        if (example.expect().equals("invalid")) {
            assertThatIllegalArgumentException().as("%s", example).isThrownBy(() -> evaluate(example));
            return;
        }
        RuleResult result = evaluate(example);
        assertThat(result.failed() ? "error" : result.matched() ? "match" : "no-match")
                .as("%s gave %s", example, result)
                .isEqualTo(example.expect());
        if (example.after() != null) {
            Map<String, Object> after = new HashMap<>(result.copy().applicationProperties());
            after.remove("RuleName");
            assertThat(after).isEqualTo(example.after());
        }
    }

    private static RuleResult evaluate(Case example) {
        Map<String, String> system = Objects.requireNonNullElse(example.system(), Map.of());
        ServiceBusMessage message = ServiceBusMessage.builder()
                .applicationProperties(Objects.requireNonNullElse(example.properties(), Map.of()))
                .subject(system.get("subject"))
                .to(system.get("to"))
                .messageId(system.get("messageId"))
                .contentType(system.get("contentType"))
                .build();
        SqlRuleAction action = example.action() == null ? null : new SqlRuleAction(example.action());
        return Rules.evaluate(new SqlRuleFilter(example.filter()), action, message);
    }
}
