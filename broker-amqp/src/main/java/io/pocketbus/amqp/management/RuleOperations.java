package io.pocketbus.amqp.management;

import io.pocketbus.AmqpUnsigned;
import io.pocketbus.ServiceBusException;
import io.pocketbus.admin.CorrelationField;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.FalseRuleFilter;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.RuleValues;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.TrueRuleFilter;
import io.pocketbus.amqp.messages.ClientClock;
import io.pocketbus.amqp.messages.Described;
import io.pocketbus.spi.Administration;
import io.pocketbus.spi.EntityPath;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The management operations on a subscription's rules (WIRE-23). */
final class RuleOperations {
    private static final long RULE = 0x137_0000_0004L;
    private static final long NO_ACTION = 0x137_0000_0005L;
    private static final long SQL_ACTION = 0x137_0000_0006L;
    // The filters' codes really are one digit shorter.
    private static final long SQL_FILTER = 0x13_7000_0006L;
    private static final long TRUE_FILTER = 0x13_7000_0007L;
    private static final long FALSE_FILTER = 0x13_7000_0008L;
    private static final long CORRELATION_FILTER = 0x13_7000_0009L;
    private static final int COMPATIBILITY_LEVEL = 20;

    private final Administration administration;
    private final ClientClock clock;
    private final EntityPath path;

    RuleOperations(Administration administration, ClientClock clock, EntityPath path) {
        this.clock = clock;
        this.administration = administration;
        this.path = path;
    }

    Reply add(Request request) {
        Request rule = request.nested("rule-description");
        String action = rule.nested("sql-rule-action").optionalText("expression");
        administration.createRule(
                path.name(),
                subscription(),
                request.text("rule-name"),
                rule.has("correlation-filter")
                        ? correlationFilter(rule.nested("correlation-filter"))
                        : new SqlRuleFilter(rule.nested("sql-filter").text("expression")),
                action == null || action.isEmpty() ? null : new SqlRuleAction(action));
        return Reply.OK;
    }

    Reply remove(Request request) {
        administration.deleteRule(path.name(), subscription(), request.text("rule-name"));
        return Reply.OK;
    }

    Reply list(Request request) {
        List<Map<String, Described>> entries = new ArrayList<>();
        for (RuleProperties rule : request.page(administration.listRules(path.name(), subscription()))) {
            entries.add(Map.of(
                    "rule-description",
                    Described.list(
                            RULE,
                            describe(rule.filter()),
                            describe(rule.action()),
                            rule.name(),
                            clock.toClient(rule.createdAt()))));
        }
        return Reply.ofList("rules", entries);
    }

    private String subscription() {
        String subscription = path.subscription();
        if (subscription == null || path.subQueue() != null) {
            throw ServiceBusException.notAllowed("Only a subscription has rules, and '" + path + "' is not one.");
        }
        return subscription;
    }

    private static RuleFilter correlationFilter(Request fields) {
        CorrelationRuleFilter.Builder filter = CorrelationRuleFilter.builder();
        for (CorrelationField field : CorrelationField.values()) {
            filter.field(field, fields.optionalText(field.amqpName()));
        }
        Request properties = fields.nested("properties");
        for (String name : properties.values().keySet()) {
            Object value = properties.required(name, Object.class);
            // JS sends every whole number that is not negative as unsigned.
            filter.applicationProperty(name, value instanceof AmqpUnsigned unsigned ? unsigned.value() : value);
        }
        return filter.build();
    }

    private static Described describe(RuleFilter filter) {
        if (filter instanceof CorrelationRuleFilter correlation) {
            List<@Nullable Object> fields = new ArrayList<>();
            for (CorrelationField field : CorrelationField.values()) {
                fields.add(correlation.field(field));
            }
            fields.add(RuleValues.effective(correlation.applicationProperties()));
            return new Described(CORRELATION_FILTER, fields);
        }
        if (filter instanceof TrueRuleFilter) {
            return Described.list(TRUE_FILTER);
        }
        if (filter instanceof FalseRuleFilter) {
            return Described.list(FALSE_FILTER);
        }
        return Described.list(SQL_FILTER, ((SqlRuleFilter) filter).sqlExpression(), COMPATIBILITY_LEVEL);
    }

    private static Described describe(@Nullable SqlRuleAction action) {
        return action == null
                ? Described.list(NO_ACTION)
                : Described.list(SQL_ACTION, action.sqlExpression(), COMPATIBILITY_LEVEL);
    }
}
