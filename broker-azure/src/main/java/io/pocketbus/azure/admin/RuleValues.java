package io.pocketbus.azure.admin;

import static java.util.Objects.requireNonNull;
import static javax.xml.XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI;
import static javax.xml.XMLConstants.XMLNS_ATTRIBUTE_NS_URI;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.w3c.dom.Attr;
import org.w3c.dom.Element;

/** The types of a rule's parameters and properties. Sent as text, as the SDK would, a number would match nothing. */
final class RuleValues {
    private static final String DOT_NET_TYPES = "http://schemas.microsoft.com/2003/10/Serialization/";

    private static final Map<Class<?>, String> TYPES = Map.of(
            String.class, "string",
            Boolean.class, "boolean",
            Integer.class, "int",
            Long.class, "long",
            Double.class, "double",
            Instant.class, "dateTime",
            Duration.class, "duration");

    private RuleValues() {}

    /** Corrects the values that the SDK wrote under a rule's {@code Filter} or {@code Action}. */
    static void write(Element description, String part, Map<String, Object> values) {
        for (Element pair : pairs(description, part)) {
            Object value = requireNonNull(values.get(AtomExchange.text(pair, "Key")));
            Element element = AtomExchange.all(pair, "Value").get(0);
            Attr type = element.getAttributeNodeNS(W3C_XML_SCHEMA_INSTANCE_NS_URI, "type");
            String prefix = type.getValue().substring(0, type.getValue().indexOf(':'));
            type.setValue(prefix + ":" + TYPES.get(value.getClass()));
            if (value instanceof Duration duration) {
                element.setAttributeNS(XMLNS_ATTRIBUTE_NS_URI, "xmlns:" + prefix, DOT_NET_TYPES);
                element.setTextContent((duration.isNegative() ? "-" : "") + duration.abs());
            } else if (value instanceof Double) {
                element.setTextContent(value.toString().replace("Infinity", "INF"));
            }
        }
    }

    static Map<String, Object> read(Element entry, String part) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (Element pair : pairs(entry, part)) {
            for (Element value : AtomExchange.all(pair, "Value")) {
                values.put(AtomExchange.text(pair, "Key"), parse(value));
            }
        }
        return values;
    }

    /** Reads an XML time, which is in UTC unless it says otherwise. */
    static Instant instant(String text) {
        TemporalAccessor time =
                DateTimeFormatter.ISO_DATE_TIME.parseBest(text, OffsetDateTime::from, LocalDateTime::from);
        return time instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : Instant.from(time);
    }

    private static List<Element> pairs(Element rule, String part) {
        List<Element> parts = AtomExchange.all(rule, part);
        return parts.isEmpty() ? List.of() : AtomExchange.all(parts.get(0), "KeyValueOfstringanyType");
    }

    private static Object parse(Element value) {
        String type = value.getAttributeNS(W3C_XML_SCHEMA_INSTANCE_NS_URI, "type");
        String text = value.getTextContent();
        return switch (type.substring(type.indexOf(':') + 1)) {
            case "boolean" -> Boolean.valueOf(text);
            case "int" -> Integer.valueOf(text);
            case "long" -> Long.valueOf(text);
            case "double" -> Double.valueOf(text.replace("INF", "Infinity"));
            case "dateTime" -> instant(text);
            case "duration" -> Duration.parse(text);
            default -> text;
        };
    }
}
