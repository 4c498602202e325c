package io.pocketbus.core.config;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import io.pocketbus.spi.IsoDurations;
import java.time.Duration;
import java.util.Locale;

/** Reads single values. A wrong one is an {@link IllegalArgumentException} that says what was expected. */
final class Values {
    private static final int LONGEST_SHOWN = 300;

    private Values() {}

    static String text(JsonNode value) {
        if (!value.isTextual()) {
            throw expected("text in quotes", value);
        }
        return value.textValue();
    }

    static boolean flag(JsonNode value) {
        return switch (value.asText().toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw expected("true or false", value);
        };
    }

    static int integer(JsonNode value) {
        try {
            return value.canConvertToExactIntegral() && value.canConvertToInt()
                    ? value.intValue()
                    : Integer.parseInt(value.asText());
        } catch (NumberFormatException e) {
            throw expected("a whole number of at most " + Integer.MAX_VALUE, value);
        }
    }

    static Duration duration(JsonNode value) {
        try {
            return IsoDurations.parse(value.asText());
        } catch (IllegalArgumentException e) {
            throw expected("an ISO 8601 duration such as \"PT30S\", \"PT5M\", \"PT1H\" or \"P7D\"", value);
        }
    }

    static IllegalArgumentException expected(String what, JsonNode value) {
        String found = value.isObject()
                ? "an object"
                : value.isArray() ? "a list" : value.isMissingNode() ? "nothing" : shorten(value.toString());
        return new IllegalArgumentException("Expected " + what + ", but found " + found + ".");
    }

    /** Quotes the author's text with JSON's escapes, so that it cannot break a line of a message or log. */
    static String quote(String text) {
        return shorten('"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"');
    }

    private static String shorten(String text) {
        return text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "..." : text;
    }
}
