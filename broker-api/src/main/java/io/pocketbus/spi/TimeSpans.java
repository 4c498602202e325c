package io.pocketbus.spi;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalTime;

/** Durations in the form of .NET's {@code TimeSpan}, such as {@code 1.02:30:00}. */
public final class TimeSpans {
    private TimeSpans() {}

    /**
     * Reads {@code [-]d} or {@code [-][d.]h:mm[:ss[.fffffff]]}.
     *
     * @throws NumberFormatException if the days are no number
     * @throws DateTimeException if the rest is no time of day
     */
    public static Duration parse(String text) {
        boolean negative = text.startsWith("-");
        String size = negative ? text.substring(1) : text;
        int colon = size.indexOf(':');
        Duration duration;
        if (colon < 0) {
            duration = Duration.ofDays(Integer.toUnsignedLong(Integer.parseUnsignedInt(size)));
        } else {
            int dot = size.lastIndexOf('.', colon);
            LocalTime clock = LocalTime.parse((colon - dot == 2 ? "0" : "") + size.substring(dot + 1));
            duration = Duration.ofDays(dot < 0 ? 0 : Integer.toUnsignedLong(Integer.parseUnsignedInt(size, 0, dot, 10)))
                    .plusNanos(clock.toNanoOfDay());
        }
        return negative ? duration.negated() : duration;
    }
}
