package io.pocketbus.amqp.http;

import java.net.URI;
import java.net.URISyntaxException;
import java.time.Instant;
import java.util.List;
import javax.xml.XMLConstants;
import org.jspecify.annotations.Nullable;

/** Wraps entries in Atom documents (WIRE-30), whose links lead back to the host that the client asked for. */
final class AtomWriter {
    private static final String ATOM = "http://www.w3.org/2005/Atom";
    private static final String SERVICE_BUS = "http://schemas.microsoft.com/netservices/2010/10/servicebus/connect";

    private final String host;

    AtomWriter(String host) {
        this.host = host;
    }

    String urlOf(String path) {
        try {
            return "http://" + host + new URI(null, null, "/" + path, null).toASCIIString();
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("'" + path + "' is not a path.", e);
        }
    }

    Response entry(int status, Entry entry) {
        XmlWriter xml = new XmlWriter();
        write(entry, xml);
        return new Response(status, "application/atom+xml; type=entry", xml.finish());
    }

    Response feed(String path, String title, List<Entry> entries, @Nullable String nextQuery) {
        String url = urlOf(path);
        XmlWriter xml = new XmlWriter()
                .open("feed", "xmlns", ATOM)
                .value("title", title, "type", "text")
                .value("id", url)
                .value(
                        "updated",
                        entries.stream()
                                .map(Entry::updated)
                                .max(Instant::compareTo)
                                .orElse(Instant.EPOCH))
                .value("link", "", "rel", "self", "href", url);
        if (nextQuery != null) {
            xml.value("link", "", "rel", "next", "href", url + "?" + nextQuery);
        }
        entries.forEach(entry -> write(entry, xml));
        return new Response(200, "application/atom+xml; type=feed", xml.finish());
    }

    private void write(Entry entry, XmlWriter xml) {
        String url = urlOf(entry.path());
        xml.open("entry", "xmlns", ATOM)
                .value("id", url)
                .value("title", entry.title(), "type", "text")
                .value("published", entry.published())
                .value("updated", entry.updated())
                .open("author")
                .value("name", "Pocketbus")
                .close()
                .value("link", "", "rel", "self", "href", url)
                .open("content", "type", "application/xml")
                .open(entry.kind(), "xmlns", SERVICE_BUS, "xmlns:i", XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI);
        entry.content().accept(xml);
        xml.close().close().close();
    }
}
