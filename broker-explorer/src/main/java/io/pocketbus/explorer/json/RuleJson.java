package io.pocketbus.explorer.json;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pocketbus.admin.CorrelationField;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.core.inspect.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Rules, and what they make of a message. */
public final class RuleJson {
    private RuleJson() {}

    public static ObjectNode write(RuleProperties rule) {
        ObjectNode json = Json.object().put("name", rule.name()).put("filter", describe(rule.filter()));
        if (rule.filter() instanceof SqlRuleFilter sql) {
            json.put("sql", sql.sqlExpression()).set("parameters", ValueType.writeAll(sql.parameters()));
        } else if (rule.filter() instanceof CorrelationRuleFilter filter) {
            ObjectNode correlation = json.putObject("correlation");
            filter.fields().forEach((field, value) -> correlation.put(field.label(), value));
            correlation.set("properties", ValueType.writeAll(filter.applicationProperties()));
        }
        SqlRuleAction action = rule.action();
        if (action != null) {
            json.put("action", action.sqlExpression()).set("actionParameters", ValueType.writeAll(action.parameters()));
        }
        return json;
    }

    public static ObjectNode write(Verdict verdict) {
        ObjectNode json = Json.object()
                .put("rule", verdict.rule().name())
                .put("filter", describe(verdict.rule().filter()))
                .put("outcome", Json.name(verdict.outcome()));
        Json.putIfPresent(json, "error", verdict.error());
        return json.set("values", Json.array(verdict.readings(), reading -> {
            ObjectNode value = Json.object().put("name", reading.name());
            return reading.present() ? value.setAll(ValueType.write(reading.value())) : value;
        }));
    }

    public static RuleFilter readFilter(Fields rule) {
        rule.allowing("sql", "parameters", "correlation", "action", "actionParameters");
        if (rule.has("sql") == rule.has("correlation")) {
            throw new IllegalArgumentException("A rule needs one filter: either 'sql' or 'correlation'.");
        }
        if (rule.has("sql")) {
            return new SqlRuleFilter(rule.required("sql"), values(rule.child("parameters")));
        }
        Fields correlation = rule.child("correlation");
        List<String> known = new ArrayList<>(List.of("properties"));
        CorrelationRuleFilter.Builder builder = CorrelationRuleFilter.builder();
        for (CorrelationField field : CorrelationField.values()) {
            known.add(field.label());
            builder.field(field, correlation.optional(field.label()));
        }
        values(correlation.allowing(known).child("properties")).forEach(builder::applicationProperty);
        return builder.build();
    }

    public static @Nullable SqlRuleAction readAction(Fields rule) {
        String action = rule.optional("action");
        return action == null ? null : new SqlRuleAction(action, values(rule.child("actionParameters")));
    }

    /** Puts either kind of filter as a condition for people to read. */
    static String describe(RuleFilter filter) {
        if (!(filter instanceof CorrelationRuleFilter correlation)) {
            return ((SqlRuleFilter) filter).sqlExpression();
        }
        StringJoiner conditions = new StringJoiner(" and ");
        correlation.fields().forEach((field, value) -> conditions.add(field.label() + " = '" + value + "'"));
        correlation
                .applicationProperties()
                .forEach((name, value) ->
                        conditions.add(name + " = " + (value instanceof String ? "'" + value + "'" : value)));
        return conditions.toString();
    }

    private static Map<String, Object> values(Fields fields) {
        Map<String, Object> values = new LinkedHashMap<>();
        ValueType.readAll(fields).forEach((name, value) -> {
            if (value == null) {
                throw new IllegalArgumentException(
                        "A rule cannot compare '" + name + "' with null. Use IS NULL in a SQL filter.");
            }
            values.put(name, value);
        });
        return values;
    }
}
