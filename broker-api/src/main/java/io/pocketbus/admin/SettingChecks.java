package io.pocketbus.admin;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The ranges that hold on every tier. Each method returns the value to store. */
final class SettingChecks {
    static final Duration SHORTEST_WINDOW = Duration.ofSeconds(20);
    static final Duration SHORTEST_EMULATOR_WINDOW = Duration.ofSeconds(5);
    private static final Duration LONGEST_WINDOW = Duration.ofDays(7);
    private static final Duration LONGEST_LOCK = Duration.ofMinutes(5);
    private static final int LONGEST_METADATA = 1024;

    private SettingChecks() {}

    static Duration lockDuration(Duration value) {
        Objects.requireNonNull(value, "lockDuration");
        if (value.isNegative() || value.isZero()) {
            throw refusal("lockDuration", "positive and at most 5 minutes", value, "");
        }
        if (value.compareTo(LONGEST_LOCK) > 0) {
            throw refusal(
                    "lockDuration",
                    "positive and at most 5 minutes",
                    value,
                    " To hold a message longer, renew its lock.");
        }
        return value;
    }

    static int maxDeliveryCount(int value) {
        if (value < 1) {
            throw refusal(
                    "maxDeliveryCount", "at least 1", value, " The limit cannot be turned off, but it can be large.");
        }
        return value;
    }

    static Duration timeToLive(Duration value) {
        return upToUnlimited("defaultMessageTimeToLive", value, Duration.ofSeconds(1), "at least 1 second");
    }

    static Duration idleTime(Duration value) {
        return upToUnlimited("autoDeleteOnIdle", value, Duration.ofMinutes(5), "at least 5 minutes");
    }

    private static Duration upToUnlimited(String setting, Duration value, Duration least, String allowed) {
        if (Objects.requireNonNull(value, setting).compareTo(least) < 0) {
            throw refusal(setting, allowed, value, " For no limit, use EntityOptions.UNLIMITED.");
        }
        // The SDKs round .NET's largest duration in different ways (WIRE-30).
        return value.compareTo(EntityOptions.UNLIMITED.minusSeconds(1)) >= 0 ? EntityOptions.UNLIMITED : value;
    }

    static Duration duplicateWindow(Duration value, Duration least) {
        String setting = "duplicateDetectionHistoryTimeWindow";
        if (Objects.requireNonNull(value, setting).compareTo(least) < 0 || value.compareTo(LONGEST_WINDOW) > 0) {
            throw refusal(setting, "from " + least.toSeconds() + " seconds to 7 days", value, "");
        }
        return value;
    }

    static long maxSize(long value) {
        if (value < 1) {
            throw refusal("maxSizeInMegabytes", "positive", value, "");
        }
        return value;
    }

    static @Nullable Integer maxMessageSize(@Nullable Integer value) {
        if (value != null && value < 1) {
            throw refusal("maxMessageSizeInKilobytes", "positive", value, "");
        }
        return value;
    }

    static @Nullable String userMetadata(@Nullable String value) {
        if (value != null && value.length() > LONGEST_METADATA) {
            throw refusal("userMetadata", "at most 1,024 characters long", value.length(), "");
        }
        return value;
    }

    /** Reduces a URL such as {@code sb://shop.servicebus.windows.net/orders} to the entity's name. */
    static @Nullable String forwardTarget(String setting, @Nullable String value) {
        if (value == null || value.isEmpty()) {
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
