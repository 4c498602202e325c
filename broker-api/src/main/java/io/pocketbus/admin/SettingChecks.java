package io.pocketbus.admin;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The ranges that hold on every tier. Each method returns the value to store. */
final class SettingChecks {
    private static final Duration SHORTEST_WINDOW = Duration.ofSeconds(20);
    private static final Duration SHORTEST_EMULATOR_WINDOW = Duration.ofSeconds(5);
    private static final Duration LONGEST_WINDOW = Duration.ofDays(7);
    private static final Duration LONGEST_LOCK = Duration.ofMinutes(5);
    private static final int LONGEST_METADATA = 1024;
    private static final int MOST_AUTHORIZATION_RULES = 12;

    private SettingChecks() {}

    static Duration lockDuration(String setting, Duration value) {
        boolean tooLong = value.compareTo(LONGEST_LOCK) > 0;
        if (tooLong || value.isNegative() || value.isZero()) {
            String remedy = tooLong ? " To hold a message longer, renew its lock." : "";
            throw refusal(setting, "positive and at most 5 minutes", value, remedy);
        }
        return value;
    }

    static Integer maxDeliveryCount(String setting, Integer value) {
        if (value < 1) {
            throw refusal(setting, "at least 1", value, " The limit cannot be turned off, but it can be large.");
        }
        return value;
    }

    static Duration timeToLive(String setting, Duration value) {
        return upToUnlimited(setting, value, Duration.ofSeconds(1), "at least 1 second");
    }

    static Duration idleTime(String setting, Duration value) {
        return upToUnlimited(setting, value, Duration.ofMinutes(5), "at least 5 minutes");
    }

    private static Duration upToUnlimited(String setting, Duration value, Duration least, String allowed) {
        if (value.compareTo(least) < 0) {
            throw refusal(setting, allowed, value, " For no limit, use EntityOptions.UNLIMITED.");
        }
        // Each SDK rounds .NET's largest duration in its own way, and all of them mean "never".
        return value.compareTo(EntityOptions.UNLIMITED.minusSeconds(1)) >= 0 ? EntityOptions.UNLIMITED : value;
    }

    static Duration documentedWindow(Duration value) {
        String setting = "duplicateDetectionHistoryTimeWindow";
        return window(setting, Objects.requireNonNull(value, setting), SHORTEST_WINDOW);
    }

    static Duration emulatorWindow(String setting, Duration value) {
        return window(setting, value, SHORTEST_EMULATOR_WINDOW);
    }

    private static Duration window(String setting, Duration value, Duration least) {
        if (value.compareTo(least) < 0 || value.compareTo(LONGEST_WINDOW) > 0) {
            throw refusal(setting, "from " + least.toSeconds() + " seconds to 7 days", value, "");
        }
        return value;
    }

    static <N extends Number> N positive(String setting, N value) {
        if (value.longValue() < 1) {
            throw refusal(setting, "positive", value, "");
        }
        return value;
    }

    static String userMetadata(String setting, String value) {
        if (value.length() > LONGEST_METADATA) {
            throw refusal(setting, "at most 1,024 characters long", value.length(), "");
        }
        return value;
    }

    static List<AuthorizationRule> authorizationRules(String setting, List<AuthorizationRule> value) {
        if (value.size() > MOST_AUTHORIZATION_RULES) {
            throw refusal(setting, "at most 12 rules", value.size(), " Let several applications share a rule.");
        }
        return List.copyOf(value);
    }

    /** Reduces a URL such as {@code sb://shop.servicebus.windows.net/orders} to the entity's name. */
    static @Nullable String forwardTarget(String setting, String value) {
        if (value.isEmpty()) {
            return null;
        }
        int scheme = value.indexOf("://");
        if (scheme < 0) {
            return value;
        }
        int start = value.indexOf('/', scheme + "://".length()) + 1;
        int end = value.endsWith("/") ? value.length() - 1 : value.length();
        if (start == 0 || start >= end) {
            throw refusal(setting, "the name or URL of a queue or topic", value, "");
        }
        return value.substring(start, end);
    }

    private static IllegalArgumentException refusal(String setting, String allowed, Object value, String remedy) {
        return new IllegalArgumentException(setting + " must be " + allowed + ", but was " + value + "." + remedy);
    }
}
