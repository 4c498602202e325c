package io.pocketbus.spi.atom;

import io.pocketbus.admin.CorrelationField;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.FalseRuleFilter;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.TrueRuleFilter;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.xml.XMLConstants;
import org.jspecify.annotations.Nullable;

/** Reads and writes a {@code RuleDescription}. */
public final class RuleXml {
    /** The name of the element that describes a rule. */
    public static final String ELEMENT_NAME = "RuleDescription";

    /** The name of the element in which a new subscription describes its first rule. */
    public static final String FIRST_RULE = "DefaultRuleDescription";

    private static final List<String> SQL_PARTS = List.of("SqlExpression", "Parameters");
    private static final Set<String> REPORTED_OF_SQL = Set.of("CompatibilityLevel", "RequiresPreprocessing");
    private static final List<String> CORRELATION_PARTS = Stream.concat(
                    Stream.of(CorrelationField.values()).map(CorrelationField::azureName), Stream.of("Properties"))
            .toList();
    private static final String DOT_NET_TYPES = "http://schemas.microsoft.com/2003/10/Serialization/";

    private RuleXml() {}

    /**
     * Checks a request, in which a misspelt element would otherwise widen a filter or drop an action in silence.
     *
     * @throws IllegalArgumentException if the rule has an element that no rule has
     */
    public static void requireKnownElements(XmlElement rule) {
        rule.requireOnly(List.of("Filter", "Action", "Name"), Set.of("CreatedAt"));
        for (XmlElement part : rule.children()) {
            part.requireOnly(part.type().equals("CorrelationFilter") ? CORRELATION_PARTS : SQL_PARTS, REPORTED_OF_SQL);
        }
    }

    /** Reads a rule's filter. A rule without one selects every message. */
    public static RuleFilter readFilter(XmlElement rule) {
        return rule.child("Filter").map(RuleXml::filter).orElseGet(TrueRuleFilter::new);
    }

    /** Reads a rule's action, or returns null if it has none. */
    public static @Nullable SqlRuleAction readAction(XmlElement rule) {
        XmlElement action = rule.child("Action").orElse(null);
        if (action == null
                || action.type().equals("EmptyRuleAction")
                || (action.type().isEmpty() && action.children().isEmpty())) {
            return null;
        }
        return new SqlRuleAction(action.required("SqlExpression").text(), values(action, "Parameters"));
    }

    /** Writes the filter and the action, which come first in a rule's description. */
    public static void write(RuleFilter filter, @Nullable SqlRuleAction action, XmlWriter xml) {
        writeFilter(filter, xml);
        if (action == null) {
            xml.open("Action", "i:type", "EmptyRuleAction").close();
        } else {
            writeSql("Action", "SqlRuleAction", action.sqlExpression(), action.parameters(), xml);
        }
    }

    private static RuleFilter filter(XmlElement filter) {
        return switch (filter.type()) {
            case "TrueFilter" -> new TrueRuleFilter();
            case "FalseFilter" -> new FalseRuleFilter();
            case "SqlFilter" ->
                new SqlRuleFilter(filter.required("SqlExpression").text(), values(filter, "Parameters"));
            case "CorrelationFilter" -> correlationFilter(filter);
            default ->
                throw new IllegalArgumentException("A Filter's xsi:type must be SqlFilter, CorrelationFilter,"
                        + " TrueFilter or FalseFilter, but was '" + filter.type() + "'.");
        };
    }

    private static RuleFilter correlationFilter(XmlElement filter) {
        CorrelationRuleFilter.Builder builder = CorrelationRuleFilter.builder();
        for (CorrelationField field : CorrelationField.values()) {
            builder.field(field, filter.text(field.azureName()).orElse(null));
        }
        values(filter, "Properties").forEach(builder::applicationProperty);
        return builder.build();
    }

    private static Map<String, Object> values(XmlElement parent, String list) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (XmlElement pair : parent.items(list)) {
            values.put(pair.required("Key").text(), value(pair.required("Value")));
        }
        return values;
    }

    private static Object value(XmlElement value) {
        return switch (value.type()) {
            case "string", "" -> value.text();
            case "boolean" -> value.asBoolean();
            case "int" -> value.asInt();
            case "long" -> value.asLong();
            case "double" -> value.asDouble();
            case "dateTime" -> value.asTime();
            case "duration" -> value.asDuration();
            default ->
                throw new IllegalArgumentException("A Value's xsi:type must be string, boolean, int, long,"
                        + " double, dateTime or duration, but was '" + value.type() + "'.");
        };
    }

    private static void writeFilter(RuleFilter filter, XmlWriter xml) {
        if (filter instanceof SqlRuleFilter sql) {
            String type = sql instanceof TrueRuleFilter
                    ? "TrueFilter"
                    : sql instanceof FalseRuleFilter ? "FalseFilter" : "SqlFilter";
            writeSql("Filter", type, sql.sqlExpression(), sql.parameters(), xml);
        } else if (filter instanceof CorrelationRuleFilter correlation) {
            xml.open("Filter", "i:type", "CorrelationFilter");
            correlation.fields().forEach((field, value) -> xml.value(field.azureName(), value));
            writeValues("Properties", correlation.applicationProperties(), xml);
            xml.close();
        }
    }

    private static void writeSql(
            String element, String type, String sql, Map<String, Object> parameters, XmlWriter xml) {
        xml.open(element, "i:type", type).value("SqlExpression", sql).value("CompatibilityLevel", 20);
        writeValues("Parameters", parameters, xml);
        xml.close();
    }

    private static void writeValues(String list, Map<String, Object> values, XmlWriter xml) {
        if (values.isEmpty()) {
            return;
        }
        xml.open(list);
        values.forEach((key, value) -> {
            String schema = value instanceof Duration ? DOT_NET_TYPES : XMLConstants.W3C_XML_SCHEMA_NS_URI;
            // The JavaScript SDK looks for "i:type" and cuts exactly five characters off its value.
            xml.open("KeyValueOfstringanyType")
                    .value("Key", key)
                    .value("Value", value, "i:type", "d6p1:" + typeOf(value), "xmlns:d6p1", schema)
                    .close();
        });
        xml.close();
    }

    private static String typeOf(Object value) {
        if (value instanceof Boolean) {
            return "boolean";
        } else if (value instanceof Integer) {
            return "int";
        } else if (value instanceof Long) {
            return "long";
        } else if (value instanceof Double) {
            return "double";
        } else if (value instanceof Instant || value instanceof LocalDateTime) {
            return "dateTime";
        }
        return value instanceof Duration ? "duration" : "string";
    }
}
