package io.pocketbus.spi;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Period;
import java.util.Locale;

/** Durations in ISO 8601 as .NET reads and writes them, and so as Azure's HTTP API and the emulator's file hold them. */
public final class IsoDurations {
    private IsoDurations() {}

    /**
     * Reads a duration such as {@code PT30S}. A year counts 365 days and a month 30.
     *
     * @throws IllegalArgumentException if the text is none
     */
    public static Duration parse(String text) {
        boolean negative = text.startsWith("-");
        String unsigned =
                text.substring(negative || text.startsWith("+") ? 1 : 0).toUpperCase(Locale.ROOT);
        int time = unsigned.indexOf('T');
        String datePart = time < 0 ? unsigned : unsigned.substring(0, time);
        try {
            Period date = time > 0 && datePart.equals("P") ? Period.ZERO : Period.parse(datePart);
            Duration duration = (time < 0 ? Duration.ZERO : Duration.parse("P" + unsigned.substring(time)))
                    .plusDays(date.getYears() * 365L + date.getMonths() * 30L + date.getDays());
            return negative ? duration.negated() : duration;
        } catch (DateTimeException | ArithmeticException e) {
            throw new IllegalArgumentException("'" + text + "' is not an ISO 8601 duration such as PT30S.", e);
        }
    }

    /** Writes a duration with whole days, where Java would write hours, and with one sign in front. */
    public static String format(Duration duration) {
        if (duration.isNegative()) {
            return "-" + format(duration.negated());
        }
        long days = duration.toDays();
        if (days == 0) {
            return duration.toString();
        }
        Duration rest = duration.minusDays(days);
        return "P" + days + "D" + (rest.isZero() ? "" : rest.toString().substring(1));
    }
}
