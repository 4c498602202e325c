package io.pocketbus.spi.atom;

import io.pocketbus.spi.IsoDurations;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Writes an XML document in which every value stays text. The JDK's stream writer would not do: it passes on the
 * control characters that XML forbids, so one odd filter would make a whole list unreadable.
 */
public final class XmlWriter {
    private final StringBuilder xml = new StringBuilder();
    private final Deque<String> open = new ArrayDeque<>();

    /** Starts an empty document. */
    public XmlWriter() {}

    /** Starts an element. Attributes come as names and values in turn. */
    public XmlWriter open(String name, String... attributes) {
        xml.append('<').append(name);
        for (int i = 0; i < attributes.length; i += 2) {
            xml.append(' ').append(attributes[i]).append("=\"");
            text(attributes[i + 1]);
            xml.append('"');
        }
        xml.append('>');
        open.push(name);
        return this;
    }

    /** Ends the element that was started last. */
    public XmlWriter close() {
        xml.append("</").append(open.pop()).append('>');
        return this;
    }

    /** Writes an element that holds one value, or nothing for null. */
    public XmlWriter value(String name, @Nullable Object value, String... attributes) {
        if (value != null) {
            open(name, attributes).text(format(value));
            close();
        }
        return this;
    }

    /** Closes what is still open and returns the document. */
    public String finish() {
        while (!open.isEmpty()) {
            close();
        }
        return xml.toString();
    }

    /** Returns how many characters have been written. */
    public int length() {
        return xml.length();
    }

    private void text(String text) {
        text.codePoints().forEach(c -> {
            switch (c) {
                case '<' -> xml.append("&lt;");
                case '>' -> xml.append("&gt;");
                case '&' -> xml.append("&amp;");
                case '"' -> xml.append("&quot;");
                case '\r' -> xml.append("&#13;");
                default -> xml.appendCodePoint(isAllowed(c) ? c : 0xFFFD);
            }
        });
    }

    private static boolean isAllowed(int c) {
        return c == '\t' || c == '\n' || (c >= ' ' && c < 0xD800) || (c >= 0xE000 && c <= 0xFFFD) || c > 0xFFFF;
    }

    private static String format(Object value) {
        if (value instanceof Duration duration) {
            return IsoDurations.format(duration);
        } else if (value instanceof Instant instant) {
            return instant.truncatedTo(ChronoUnit.MICROS).toString();
        } else if (value instanceof LocalDateTime time) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
        } else if (value instanceof Double number && number.isInfinite()) {
            return number > 0 ? "INF" : "-INF";
        }
        return value.toString();
    }
}
