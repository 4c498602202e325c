package io.pocketbus.amqp.http;

import io.pocketbus.amqp.web.WebResponse;
import io.pocketbus.spi.atom.Atom;
import io.pocketbus.spi.atom.XmlWriter;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Wraps entries in Atom documents, whose links lead back to the host that the client asked for. */
final class AtomWriter {
    /** In characters, each of which is copied several times on its way out. */
    private static final long LONGEST_FEED = Math.min(Runtime.getRuntime().maxMemory() / 64, 1 << 28);

    private final String origin;

    AtomWriter(String origin) {
        this.origin = origin;
    }

    String urlOf(String path) {
        try {
            return origin + new URI(null, null, "/" + path, null).toASCIIString();
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("'" + path + "' is not a path.", e);
        }
    }

    WebResponse entry(int status, Entry entry) {
        XmlWriter xml = new XmlWriter();
        write(entry, xml);
        return WebResponse.of(status, "application/atom+xml; type=entry", xml.finish());
    }

    WebResponse feed(String path, String title, List<Entry> entries, @Nullable String nextQuery) {
        String url = urlOf(path);
        XmlWriter xml = new XmlWriter()
                .open("feed", "xmlns", Atom.NAMESPACE)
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
        for (Entry entry : entries) {
            write(entry, xml);
            // A client that counts entries would take a shorter page for the last one.
            if (xml.length() > LONGEST_FEED) {
                throw new Refusal(
                        400,
                        "This page is too large for the broker's heap. Ask for fewer entries with $top, or give its JVM more heap with -Xmx.");
            }
        }
        return WebResponse.of(200, "application/atom+xml; type=feed", xml.finish());
    }

    private void write(Entry entry, XmlWriter xml) {
        String url = urlOf(entry.path());
        xml.open("entry", "xmlns", Atom.NAMESPACE)
                .value("id", url)
                .value("title", entry.title(), "type", "text")
                .value("published", entry.published())
                .value("updated", entry.updated())
                .open("author")
                .value("name", "Pocketbus")
                .close()
                .value("link", "", "rel", "self", "href", url);
        Atom.writeContent(xml, entry.kind(), entry.content());
        xml.close();
    }
}
