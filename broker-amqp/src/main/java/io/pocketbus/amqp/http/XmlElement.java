package io.pocketbus.amqp.http;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** An element of a request. It goes by local names, because the SDKs' prefixes vary (WIRE-30). */
final class XmlElement {
    private static final String MAX_DEPTH = "32";

    private final Element element;

    private XmlElement(Element element) {
        this.element = element;
    }

    /** Reads a document. One with a DTD is refused, so no entity is ever declared, fetched or expanded. */
    static XmlElement parse(ByteBuffer document) {
        try {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            factory.setAttribute("jdk.xml.maxElementDepth", MAX_DEPTH);
            DocumentBuilder parser = factory.newDocumentBuilder();
            // Without a handler, the parser also prints each error.
            parser.setErrorHandler(new DefaultHandler());
            byte[] bytes = new byte[document.remaining()];
            document.duplicate().get(bytes);
            return new XmlElement(parser.parse(new ByteArrayInputStream(bytes)).getDocumentElement());
        } catch (SAXException | IOException e) {
            throw new IllegalArgumentException(
                    "The body must be XML without a DTD, at most " + MAX_DEPTH + " elements deep. " + e.getMessage(),
                    e);
        } catch (ParserConfigurationException e) {
            throw new AssertionError("The JDK's own parser has these features.", e);
        }
    }

    String name() {
        return element.getLocalName();
    }

    /** Returns the {@code xsi:type} without its prefix, which is empty if there is none. */
    String type() {
        String type = element.getAttributeNS(XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI, "type");
        return type.substring(type.indexOf(':') + 1);
    }

    /** Returns the child elements, apart from those marked nil. */
    List<XmlElement> children() {
        List<XmlElement> children = new ArrayList<>();
        for (Node node = element.getFirstChild(); node != null; node = node.getNextSibling()) {
            if (node instanceof Element child
                    && !child.getAttributeNS(XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI, "nil")
                            .equals("true")) {
                children.add(new XmlElement(child));
            }
        }
        return children;
    }

    /** Returns the items of the named list, which may be absent. */
    List<XmlElement> items(String list) {
        return child(list).map(XmlElement::children).orElse(List.of());
    }

    Optional<XmlElement> child(String name) {
        return children().stream().filter(child -> child.name().equals(name)).findFirst();
    }

    XmlElement required(String name) {
        return child(name).orElseThrow(() -> new IllegalArgumentException(name() + " needs a " + name + " element."));
    }

    Optional<String> text(String child) {
        return child(child).map(XmlElement::text);
    }

    String text() {
        return element.getTextContent();
    }

    boolean asBoolean() {
        return as("true or false", text -> switch (text) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default -> throw new IllegalArgumentException(text);
        });
    }

    int asInt() {
        return as("a whole number of 32 bits", Integer::valueOf);
    }

    long asLong() {
        return as("a whole number of 64 bits", Long::valueOf);
    }

    double asDouble() {
        return as("a number", text -> Double.valueOf(text.replace("INF", "Infinity")));
    }

    Instant asInstant() {
        return as("a time such as 2030-01-31T12:00:00Z", text -> {
            TemporalAccessor time =
                    DateTimeFormatter.ISO_DATE_TIME.parseBest(text, OffsetDateTime::from, LocalDateTime::from);
            return time instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : Instant.from(time);
        });
    }

    Duration asDuration() {
        return as("a duration such as PT30S", XmlElement::parseDuration);
    }

    /** Counts a year as 365 days and a month as 30, as .NET does. */
    private static Duration parseDuration(String text) {
        boolean negative = text.startsWith("-");
        String unsigned = negative ? text.substring(1) : text;
        int time = unsigned.indexOf('T');
        String datePart = time < 0 ? unsigned : unsigned.substring(0, time);
        Period date = time > 0 && datePart.equals("P") ? Period.ZERO : Period.parse(datePart);
        Duration duration = (time < 0 ? Duration.ZERO : Duration.parse("P" + unsigned.substring(time)))
                .plusDays(date.getYears() * 365L + date.getMonths() * 30L + date.getDays());
        return negative ? duration.negated() : duration;
    }

    private <T> T as(String expected, Function<String, T> parser) {
        try {
            return parser.apply(text().strip());
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
            throw new IllegalArgumentException(name() + " must be " + expected + ", but was '" + text() + "'.", e);
        }
    }
}
