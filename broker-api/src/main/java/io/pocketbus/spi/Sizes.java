package io.pocketbus.spi;

import io.pocketbus.AmqpEncoded;
import io.pocketbus.AmqpSymbol;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Estimates what the parts of a message take in AMQP's encoding, erring on the large side (MSG-6). */
public final class Sizes {
    /** Section headers. With a random id, this puts the largest bare body at the 262,067 bytes that Azure takes. */
    public static final int ENVELOPE = 41;
    /** A time to live, with the creation and expiry times that clients send beside it. */
    public static final int TIME_TO_LIVE = 23;
    /** The annotation that holds a scheduled time. */
    public static final int SCHEDULED_TIME = 45;

    private static final int LENGTH_PREFIX = 5;
    private static final int NUMBER = 9;
    private static final int WIDE_NUMBER = 17;
    private static final int DESCRIPTOR = 32;

    private Sizes() {}

    /** Returns the size of one application property. */
    public static long ofProperty(String name, @Nullable Object value) {
        return ofField(name) + (value instanceof String text ? ofField(text) : ofValue(value));
    }

    /** Returns the size of an optional text field. */
    public static long ofField(@Nullable String text) {
        if (text == null) {
            return 0;
        }
        long length = ofText(text);
        return length + (length < 256 ? 2 : LENGTH_PREFIX);
    }

    /** Returns the length of the text in UTF-8. */
    public static long ofText(String text) {
        long length = text.length();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= 0x80) {
                length += c < 0x800 || Character.isSurrogate(c) ? 1 : 2;
            }
        }
        return length;
    }

    /** Returns the size of any value that a message can carry. */
    public static long ofValue(@Nullable Object value) {
        if (value instanceof Integer || value instanceof Long || value instanceof Double) {
            return NUMBER;
        }
        return value == null || value instanceof Boolean ? 1 : ofRarerValue(value);
    }

    private static long ofRarerValue(Object value) {
        if (value instanceof String || value instanceof AmqpSymbol) {
            return ofField(value.toString());
        }
        if (value instanceof URI) {
            return DESCRIPTOR + ofField(value.toString());
        }
        if (value instanceof Duration || value instanceof OffsetDateTime) {
            return DESCRIPTOR + NUMBER;
        }
        if (value instanceof UUID) {
            return WIDE_NUMBER;
        }
        if (value instanceof BigDecimal decimal) {
            return Math.max(WIDE_NUMBER, decimal.unscaledValue().bitLength() / 8);
        }
        if (value instanceof byte[] bytes) {
            return LENGTH_PREFIX + (long) bytes.length;
        }
        if (value instanceof AmqpEncoded encoded) {
            return encoded.length();
        }
        long size = NUMBER;
        if (value instanceof List<?> list) {
            for (Object item : list) {
                size += ofValue(item);
            }
        } else if (value instanceof Map<?, ?> map) {
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                size += ofValue(entry.getKey()) + ofValue(entry.getValue());
            }
        }
        return size;
    }
}
