package io.pocketbus.amqp.http;

import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.FalseRuleFilter;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.TrueRuleFilter;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.xml.XMLConstants;
import org.jspecify.annotations.Nullable;

/** Reads and writes a {@code RuleDescription}. */
final class RuleXml {
    private static final String DOT_NET_TYPES = "http://schemas.microsoft.com/2003/10/Serialization/";

    private RuleXml() {}

    static RuleFilter readFilter(XmlElement rule) {
        return rule.child("Filter").map(RuleXml::filter).orElseGet(TrueRuleFilter::new);
    }

    static @Nullable SqlRuleAction readAction(XmlElement rule) {
        XmlElement action = rule.child("Action").orElse(null);
        if (action == null || action.type().equals("EmptyRuleAction")) {
            return null;
        }
        return new SqlRuleAction(action.required("SqlExpression").text(), values(action, "Parameters"));
    }

    static Entry entry(String topic, String subscription, RuleProperties rule) {
        String path = topic + "/Subscriptions/" + subscription + "/Rules/" + rule.name();
        return new Entry(path, rule.name(), rule.createdAt(), rule.createdAt(), "RuleDescription", xml -> {
            writeFilter(rule.filter(), xml);
            SqlRuleAction action = rule.action();
            if (action == null) {
                xml.open("Action", "i:type", "EmptyRuleAction").close();
            } else {
                writeSql("Action", "SqlRuleAction", action.sqlExpression(), action.parameters(), xml);
            }
            xml.value("CreatedAt", rule.createdAt()).value("Name", rule.name());
        });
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
        filter.text("CorrelationId").ifPresent(builder::correlationId);
        filter.text("MessageId").ifPresent(builder::messageId);
        filter.text("To").ifPresent(builder::to);
        filter.text("ReplyTo").ifPresent(builder::replyTo);
        filter.text("Label").ifPresent(builder::subject);
        filter.text("SessionId").ifPresent(builder::sessionId);
        filter.text("ReplyToSessionId").ifPresent(builder::replyToSessionId);
        filter.text("ContentType").ifPresent(builder::contentType);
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
            case "dateTime" -> value.asInstant();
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
            xml.open("Filter", "i:type", "CorrelationFilter")
                    .value("CorrelationId", correlation.correlationId())
                    .value("MessageId", correlation.messageId())
                    .value("To", correlation.to())
                    .value("ReplyTo", correlation.replyTo())
                    .value("Label", correlation.subject())
                    .value("SessionId", correlation.sessionId())
                    .value("ReplyToSessionId", correlation.replyToSessionId())
                    .value("ContentType", correlation.contentType());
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
        } else if (value instanceof Instant) {
            return "dateTime";
        }
        return value instanceof Duration ? "duration" : "string";
    }
}
