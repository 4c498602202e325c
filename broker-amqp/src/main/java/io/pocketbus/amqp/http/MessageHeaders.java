package io.pocketbus.amqp.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import io.pocketbus.amqp.messages.DotNet;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How a message's properties are spelt in HTTP headers, in both directions. */
final class MessageHeaders {
    static final String BROKER_PROPERTIES = "BrokerProperties";
    static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .build();

    private static final DateTimeFormatter HTTP_DATE = DateTimeFormatter.ofPattern(
                    "EEE, dd MMM uuuu HH:mm:ss 'GMT'", Locale.US)
            .withZone(ZoneOffset.UTC);
    private static final Instant FIRST_DATE = Instant.parse("0001-01-01T00:00:00Z");
    private static final Pattern OF_HTTP_ITSELF = Pattern.compile(
            "Accept(-(Charset|Encoding|Language|Ranges))?|Authorization|BrokerProperties|Cache-Control|Connection"
                    + "|Content-(Encoding|Language|Length|Location|MD5|Range|Type)|Cookie|Date|Expect|Forwarded|Host"
                    + "|HTTP2-Settings|If-(Match|Modified-Since|None-Match|Range|Unmodified-Since)|Keep-Alive|Location"
                    + "|Max-Forwards|Pragma|Proxy-.*|Range|Referer|Sec-.*|Server|Set-Cookie|TE|Trailer|Transfer-Encoding"
                    + "|Upgrade|User-Agent|Via|X-Content-Type-Options|X-Forwarded-.*",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern NOT_IN_A_NAME = Pattern.compile("[^\\w!#$&'*+.^`|~-]");
    private static final Pattern NOT_IN_A_VALUE = Pattern.compile("[^ -~]");
    private static final Pattern WHOLE_NUMBER = Pattern.compile("-?\\d{1,19}");
    private static final Pattern FRACTION = Pattern.compile("-?\\d+(\\.\\d+([eE][-+]?\\d+)?|[eE][-+]?\\d+)");

    private MessageHeaders() {}

    static boolean isApplicationProperty(String header) {
        return !OF_HTTP_ITSELF.matcher(header).matches();
    }

    /** Reads a quoted string or date, or else a boolean or a number. Anything else is the text as it stands. */
    static Object readProperty(String header) {
        if (header.length() >= 2 && header.startsWith("\"") && header.endsWith("\"")) {
            String text = unquote(header);
            return readDate(text).<Object>map(date -> date).orElse(text);
        } else if (header.equalsIgnoreCase("true") || header.equalsIgnoreCase("false")) {
            return Boolean.valueOf(header);
        } else if (WHOLE_NUMBER.matcher(header).matches() && new BigInteger(header).bitLength() < Long.SIZE) {
            return Long.valueOf(header);
        }
        return FRACTION.matcher(header).matches() ? Double.valueOf(header) : header;
    }

    static String writeProperty(@Nullable Object value) {
        if (value == null || value instanceof Boolean || value instanceof Number) {
            return String.valueOf(value);
        }
        String text = value instanceof Instant time
                ? writeDate(time)
                : value instanceof byte[] bytes ? Base64.getEncoder().encodeToString(bytes) : value.toString();
        return writeJson(TextNode.valueOf(text));
    }

    /** Escapes what a header's name cannot hold, and the first letter of a name that HTTP itself uses. */
    static String writeName(String property) {
        if (property.isEmpty()) {
            return "%";
        }
        return isApplicationProperty(property)
                ? escape(NOT_IN_A_NAME, property)
                : percentEncoded(property.substring(0, 1)) + escape(NOT_IN_A_NAME, property.substring(1));
    }

    static String writeText(String text) {
        return escape(NOT_IN_A_VALUE, text).strip();
    }

    static String writeJson(Object value) {
        try {
            // JSON lets the one control character above the space stand as it is, and HTTP does not.
            return JSON.writeValueAsString(value).replace("\u007f", "\\u007F");
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Optional<Instant> readDate(String text) {
        try {
            return Optional.of(DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from));
        } catch (DateTimeParseException notADate) {
            return Optional.empty();
        }
    }

    /** An HTTP date has a year of four digits, so a time beyond those years is written as the nearest within. */
    static String writeDate(Instant time) {
        Instant capped = time.isAfter(DotNet.LAST_SECOND) ? DotNet.LAST_SECOND : time;
        return HTTP_DATE.format(capped.isBefore(FIRST_DATE) ? FIRST_DATE : capped);
    }

    private static String unquote(String quoted) {
        try {
            return JSON.readTree(quoted).asText();
        } catch (JsonProcessingException e) {
            throw new Refusal(
                    400, "The header value " + quoted + " is not a JSON string. Escape each \" and \\ in it.");
        }
    }

    private static String escape(Pattern forbidden, String text) {
        return forbidden.matcher(text).replaceAll(found -> percentEncoded(found.group()));
    }

    private static String percentEncoded(String text) {
        return HexFormat.of().withPrefix("%").withUpperCase().formatHex(text.getBytes(UTF_8));
    }
}
