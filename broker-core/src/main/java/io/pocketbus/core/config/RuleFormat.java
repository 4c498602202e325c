package io.pocketbus.core.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pocketbus.admin.CorrelationField;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.FalseRuleFilter;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.TrueRuleFilter;
import io.pocketbus.core.config.Topology.RuleDefinition;
import io.pocketbus.core.rules.CompiledRule;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How a rule appears in the file. A key that would drop or widen a filter in silence is an error. */
final class RuleFormat {

    private static final Set<Key> RULE_KEYS =
            Key.setOf(Key.FILTER_TYPE, Key.SQL_FILTER, Key.CORRELATION_FILTER, Key.ACTION, Key.SQL_EXPRESSION);
    private static final Set<Key> SQL_KEYS = Key.setOf(Key.SQL_EXPRESSION, Key.PARAMETERS);
    private static final Set<Key> CORRELATION_KEYS = Key.setOf(Key.PROPERTIES);

    static {
        for (CorrelationField field : CorrelationField.values()) {
            CORRELATION_KEYS.add(Key.of(field));
        }
    }

    private RuleFormat() {}

    static List<Section> listedIn(Section subscription) {
        return subscription.entities(Key.RULES, "rule", RULE_KEYS);
    }

    /** Reads a rule. A wrong filter is recorded and replaced, so that the name can still be judged. */
    static RuleDefinition read(String name, Section rule) {
        return new RuleDefinition(
                name, Objects.requireNonNullElseGet(filter(rule), FalseRuleFilter::new), action(rule));
    }

    static ObjectNode write(RuleDefinition rule) {
        ObjectNode properties = JsonNodeFactory.instance.objectNode();
        if (rule.filter() instanceof SqlRuleFilter sql) {
            properties.put(Key.FILTER_TYPE.toString(), "Sql");
            writeSql(properties.putObject(Key.SQL_FILTER.toString()), sql.sqlExpression(), sql.parameters());
        } else {
            properties.put(Key.FILTER_TYPE.toString(), "Correlation");
            writeCorrelation(
                    properties.putObject(Key.CORRELATION_FILTER.toString()), (CorrelationRuleFilter) rule.filter());
        }
        SqlRuleAction action = rule.action();
        if (action != null) {
            writeSql(properties.putObject(Key.ACTION.toString()), action.sqlExpression(), action.parameters());
        }
        return properties;
    }

    private static @Nullable RuleFilter filter(Section rule) {
        boolean hasSql = rule.has(Key.SQL_FILTER) || rule.has(Key.SQL_EXPRESSION);
        Key type;
        if (!rule.has(Key.FILTER_TYPE) && hasSql != rule.has(Key.CORRELATION_FILTER)) {
            type = hasSql ? Key.SQL_FILTER : Key.CORRELATION_FILTER;
        } else {
            type = rule.required(Key.FILTER_TYPE, RuleFormat::filterType);
        }
        return type == null ? null : type.equals(Key.SQL_FILTER) ? sqlFilter(rule) : correlationFilter(rule);
    }

    /** Returns the key that a filter of this type lies under. */
    private static Key filterType(JsonNode value) {
        return switch (value.asText().trim().toLowerCase(Locale.ROOT)) {
            case "sql" -> Key.SQL_FILTER;
            case "correlation" -> Key.CORRELATION_FILTER;
            default -> throw Values.expected("\"Sql\" or \"Correlation\"", value);
        };
    }

    private static @Nullable RuleFilter sqlFilter(Section rule) {
        if (rule.has(Key.SQL_FILTER) && rule.has(Key.SQL_EXPRESSION)) {
            rule.error(Key.SQL_EXPRESSION, "The rule also has a SqlFilter. Keep one of them.");
        }
        Section sql = rule.has(Key.SQL_FILTER) ? rule.strictChild(Key.SQL_FILTER, SQL_KEYS) : rule;
        Map<String, Object> parameters = RuleValueFormat.read(sql, Key.PARAMETERS);
        return sql.required(Key.SQL_EXPRESSION, text -> {
            SqlRuleFilter filter = new SqlRuleFilter(Values.text(text), parameters);
            requireValidSql(filter, null);
            return filter;
        });
    }

    private static @Nullable RuleFilter correlationFilter(Section rule) {
        if (!rule.has(Key.CORRELATION_FILTER)) {
            rule.error(Key.CORRELATION_FILTER, "It is missing.");
            return null;
        }
        Section filter = rule.strictChild(Key.CORRELATION_FILTER, CORRELATION_KEYS);
        CorrelationRuleFilter.Builder builder = CorrelationRuleFilter.builder();
        for (CorrelationField field : CorrelationField.values()) {
            filter.optional(Key.of(field), value -> builder.field(field, Values.text(value)));
        }
        RuleValueFormat.read(filter, Key.PROPERTIES).forEach(builder::applicationProperty);
        return rule.optional(Key.CORRELATION_FILTER, unused -> builder.build());
    }

    private static @Nullable SqlRuleAction action(Section rule) {
        if (!rule.has(Key.ACTION)) {
            return null;
        }
        Section sql = rule.strictChild(Key.ACTION, SQL_KEYS);
        String text = sql.optional(Key.SQL_EXPRESSION, Values::text);
        if (text == null || text.isBlank()) {
            return null;
        }
        SqlRuleAction action = new SqlRuleAction(text, RuleValueFormat.read(sql, Key.PARAMETERS));
        return sql.optional(Key.SQL_EXPRESSION, unused -> {
            requireValidSql(new TrueRuleFilter(), action);
            return action;
        });
    }

    /** The namespace compiles the rule again, but would report only the first of a bad filter and a bad action. */
    private static void requireValidSql(RuleFilter filter, @Nullable SqlRuleAction action) {
        var unused = CompiledRule.compile(RuleProperties.DEFAULT_RULE_NAME, filter, action);
    }

    private static void writeSql(ObjectNode sql, String expression, Map<String, Object> parameters) {
        sql.put(Key.SQL_EXPRESSION.toString(), expression);
        RuleValueFormat.write(sql, Key.PARAMETERS, parameters);
    }

    private static void writeCorrelation(ObjectNode object, CorrelationRuleFilter filter) {
        filter.fields().forEach((field, value) -> object.put(field.azureName(), value));
        RuleValueFormat.write(object, Key.PROPERTIES, filter.applicationProperties());
    }
}
