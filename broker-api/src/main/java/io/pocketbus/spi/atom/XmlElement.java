package io.pocketbus.spi.atom;

import io.pocketbus.spi.IsoDurations;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** An element of a request or an answer. It goes by local names, because each SDK uses other prefixes. */
public final class XmlElement {
    private static final String MAX_DEPTH = "32";

    private final Element element;

    private XmlElement(Element element) {
        this.element = element;
    }

    /** Reads a document. One with a DTD is refused, so no entity is ever declared, fetched or expanded. */
    public static XmlElement parse(ByteBuffer document) {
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

    /** Returns the name without its prefix. */
    public String name() {
        return element.getLocalName();
    }

    /** Returns the {@code xsi:type} without its prefix, which is empty if there is none. */
    String type() {
        String type = element.getAttributeNS(XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI, "type");
        return type.substring(type.indexOf(':') + 1);
    }

    /** Returns the child elements, apart from those marked nil. */
    public List<XmlElement> children() {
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
    public List<XmlElement> items(String list) {
        return child(list).map(XmlElement::children).orElse(List.of());
    }

    /** Returns the first child of that name. */
    public Optional<XmlElement> child(String name) {
        return children().stream().filter(child -> child.name().equals(name)).findFirst();
    }

    /** As {@link #child}, but throws {@link IllegalArgumentException} if there is none. */
    public XmlElement required(String name) {
        return child(name).orElseThrow(() -> new IllegalArgumentException(name() + " needs a " + name + " element."));
    }

    /** Returns the text of the first child of that name. */
    public Optional<String> text(String child) {
        return child(child).map(XmlElement::text);
    }

    /** Returns the text. */
    public String text() {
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

    /** Reads a whole number. */
    public long asLong() {
        return as("a whole number of 64 bits", Long::valueOf);
    }

    double asDouble() {
        return as("a number", text -> Double.valueOf(text.replace("INF", "Infinity")));
    }

    /** Reads a time, which is in UTC unless it says otherwise. */
    public Instant asInstant() {
        TemporalAccessor time = asTime();
        return time instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) time;
    }

    /** Reads a time as an {@link Instant}, or as a {@link LocalDateTime} if it has no zone. */
    TemporalAccessor asTime() {
        return as("a time such as 2030-01-31T12:00:00Z", text -> {
            TemporalAccessor time = DateTimeFormatter.ISO_DATE_TIME.parse(text);
            // Going through UTC refuses a time that could not be read again once it has been written.
            return time.isSupported(ChronoField.INSTANT_SECONDS)
                    ? Instant.from(time).atOffset(ZoneOffset.UTC).toInstant()
                    : LocalDateTime.from(time);
        });
    }

    Duration asDuration() {
        return as("a duration such as PT30S", IsoDurations::parse);
    }

    /** Refuses a child that is not one of those that are read, nor one that may be ignored. */
    void requireOnly(List<String> read, Set<String> ignored) {
        for (XmlElement child : children()) {
            if (!read.contains(child.name()) && !ignored.contains(child.name())) {
                throw new IllegalArgumentException(name() + " has no element " + child.name()
                        + ". Check its spelling; the elements here are " + String.join(", ", read) + ".");
            }
        }
    }

    private <T> T as(String expected, Function<String, T> parser) {
        try {
            return parser.apply(text().strip());
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
            throw new IllegalArgumentException(name() + " must be " + expected + ", but was '" + text() + "'.", e);
        }
    }
}
