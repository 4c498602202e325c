package io.pocketbus.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** What a row's figures measure. */
enum Unit {
    PER_SECOND,
    NANOSECONDS,
    BYTES,
    COUNT;

    boolean moreIsBetter() {
        return this == PER_SECOND;
    }

    String format(double figure) {
        return switch (this) {
            case PER_SECOND -> threeDigits(figure) + "/s";
            case COUNT -> threeDigits(figure);
            case BYTES -> figure < 1e6 ? threeDigits(figure) + " B" : threeDigits(figure / 1e6) + " MB";
            case NANOSECONDS -> {
                if (figure < 1e3) {
                    yield threeDigits(figure) + " ns";
                }
                yield figure < 1e6 ? threeDigits(figure / 1e3) + " us" : threeDigits(figure / 1e6) + " ms";
            }
        };
    }

    static String threeDigits(double figure) {
        BigDecimal rounded = new BigDecimal(figure, new MathContext(3)).stripTrailingZeros();
        return String.format(Locale.ROOT, "%,." + Math.max(0, rounded.scale()) + "f", rounded);
    }
}
