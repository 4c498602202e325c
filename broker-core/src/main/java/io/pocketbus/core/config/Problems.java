package io.pocketbus.core.config;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.slf4j.LoggerFactory;

/** Collects what is wrong with one file, so that its author learns everything in one run. */
final class Problems {
    private static final int MOST_LISTED = 200;

    private final String source;
    private final List<String> errors = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    Problems(String source) {
        this.source = source;
    }

    void error(Place place, String text) {
        errors.add(place.say(text));
    }

    void error(Place place, RuntimeException refusal) {
        error(place, String.valueOf(refusal.getMessage()));
    }

    void warning(Place place, String text) {
        warnings.add(place.say(text));
    }

    /** Throws the errors, or if there are none logs the warnings. */
    void report() {
        if (!errors.isEmpty()) {
            StringJoiner message = new StringJoiner("\n  - ");
            message.add(source + " has " + (errors.size() == 1 ? "1 problem:" : errors.size() + " problems:"));
            errors.stream().limit(MOST_LISTED).forEach(message::add);
            if (errors.size() > MOST_LISTED) {
                message.add("and " + (errors.size() - MOST_LISTED) + " more");
            }
            throw new IllegalArgumentException(message.toString());
        }
        for (String warning : warnings) {
            LoggerFactory.getLogger("io.pocketbus.core.config.ConfigFile").warn("{}: {}", source, warning);
        }
    }
}
