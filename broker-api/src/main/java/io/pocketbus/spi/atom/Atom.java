package io.pocketbus.spi.atom;

import java.util.List;
import java.util.function.Consumer;
import javax.xml.XMLConstants;

/** The envelope of a description: an Atom entry whose content is one element, such as a {@code QueueDescription}. */
public final class Atom {
    /** The namespace of entries and feeds. */
    public static final String NAMESPACE = "http://www.w3.org/2005/Atom";

    private static final String SERVICE_BUS = "http://schemas.microsoft.com/netservices/2010/10/servicebus/connect";

    private Atom() {}

    /** Writes the content of an entry: an element of that name, with the children given. */
    public static void writeContent(XmlWriter xml, String name, Consumer<XmlWriter> children) {
        xml.open("content", "type", "application/xml")
                .open(name, "xmlns", SERVICE_BUS, "xmlns:i", XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI);
        children.accept(xml);
        xml.close().close();
    }

    /**
     * Returns the content of an entry.
     *
     * @throws IllegalArgumentException unless it has one of these names
     */
    public static XmlElement content(XmlElement entry, String... names) {
        return entry.items("content").stream()
                .filter(element -> List.of(names).contains(element.name()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "The body must be an Atom entry whose content is a " + String.join(" or ", names) + "."));
    }
}
