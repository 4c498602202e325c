package io.pocketbus.core.rules.sql;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;

/** Values as text and text as values, in .NET's invariant spelling; times are ISO 8601. */
final class Text {
    private Text() {}

    /**
     * What {@code LIKE} matches, {@code +} appends and {@code SET} stores in a string (SQL-21, SQL-24, ACT-5). It never
     * fails: a value far beyond .NET's range keeps Java's spelling.
     */
    static String of(Object value) {
        if (value instanceof String text) {
            return text;
        }
        if (value instanceof Boolean flag) {
            return flag ? "True" : "False";
        }
        if (value instanceof Double || value instanceof Float) {
            return ofFloating((Number) value);
        }
        if (value instanceof BigDecimal decimal && Math.abs((long) decimal.scale()) <= 28) {
            return decimal.toPlainString();
        }
        if (value instanceof Duration duration && duration.toSeconds() != Long.MIN_VALUE) {
            return ofDuration(duration);
        }
        return value == Values.NULL ? "" : value == Values.MessageState.ACTIVE ? "Active" : value.toString();
    }

    /** {@code 2} and not {@code 2.0}; an exponent only for the very large and the very small. */
    private static String ofFloating(Number number) {
        if (!Double.isFinite(number.doubleValue())) {
            return number.toString();
        }
        BigDecimal digits = new BigDecimal(number.toString()).stripTrailingZeros();
        int exponent = digits.precision() - digits.scale() - 1;
        if (exponent > -5 && exponent < (number instanceof Float ? 7 : 15)) {
            return digits.toPlainString();
        }
        return digits.scaleByPowerOfTen(-exponent).toPlainString() + String.format(Locale.ROOT, "E%+03d", exponent);
    }

    /** {@code [-][d.]hh:mm:ss[.fffffff]}. */
    private static String ofDuration(Duration duration) {
        Duration size = duration.abs();
        int ticks = size.toNanosPart() / 100;
        return (duration.isNegative() ? "-" : "")
                + (size.toDays() == 0 ? "" : size.toDays() + ".")
                + String.format(
                        Locale.ROOT, "%02d:%02d:%02d", size.toHoursPart(), size.toMinutesPart(), size.toSecondsPart())
                + (ticks == 0 ? "" : String.format(Locale.ROOT, ".%07d", ticks));
    }

    /** Reads 32 hexadecimal digits, with or without the four dashes; with them, also in braces (SQL-20). */
    static UUID toUuid(String text) {
        String id = text.strip();
        if (id.length() == 38 && id.startsWith("{") && id.endsWith("}")) {
            id = id.substring(1, 37);
        }
        if (id.length() == 36
                && id.charAt(8) == '-'
                && id.charAt(13) == '-'
                && id.charAt(18) == '-'
                && id.charAt(23) == '-') {
            id = id.replace("-", "");
        }
        boolean valid = id.length() == 32;
        for (int i = 0; valid && i < 32; i++) {
            valid = HexFormat.isHexDigit(id.charAt(i));
        }
        if (!valid) {
            throw new EvaluationException(
                    "Guid should contain 32 digits with 4 dashes (xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx).");
        }
        return new UUID(HexFormat.fromHexDigitsToLong(id, 0, 16), HexFormat.fromHexDigitsToLong(id, 16, 32));
    }

    /** Reads an ISO date, or date and time; without an offset it is in UTC. */
    static OffsetDateTime toTime(String text) {
        if (text.indexOf('T') < 0) {
            return LocalDate.parse(text).atStartOfDay().atOffset(ZoneOffset.UTC);
        }
        TemporalAccessor time =
                DateTimeFormatter.ISO_DATE_TIME.parseBest(text, OffsetDateTime::from, LocalDateTime::from);
        return time instanceof LocalDateTime local ? local.atOffset(ZoneOffset.UTC) : (OffsetDateTime) time;
    }
}
