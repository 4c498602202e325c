package io.pocketbus.core.config;

import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Every key that the file can hold. */
enum Key {
    USER_CONFIG,
    LOGGING,
    NAMESPACES,
    SAS_KEYS,
    AUTHORIZATION_RULES,
    QUEUES,
    TOPICS,
    SUBSCRIPTIONS,
    RULES,
    NAME,
    PROPERTIES,
    TYPE,
    VALUE,

    STATUS,
    DEFAULT_MESSAGE_TIME_TO_LIVE,
    AUTO_DELETE_ON_IDLE,
    ENABLE_BATCHED_OPERATIONS,
    USER_METADATA,
    LOCK_DURATION,
    MAX_DELIVERY_COUNT,
    REQUIRES_SESSION,
    DEAD_LETTERING_ON_MESSAGE_EXPIRATION,
    FORWARD_TO,
    FORWARD_DEAD_LETTERED_MESSAGES_TO,
    MAX_SIZE_IN_MEGABYTES,
    MAX_MESSAGE_SIZE_IN_KILOBYTES,
    REQUIRES_DUPLICATE_DETECTION,
    DUPLICATE_DETECTION_HISTORY_TIME_WINDOW,
    ENABLE_PARTITIONING,
    ENABLE_EXPRESS,
    SUPPORT_ORDERING,
    FILTERING_MESSAGES_BEFORE_PUBLISHING,
    DEAD_LETTERING_ON_FILTER_EVALUATION_EXCEPTIONS,

    // The parts of a rule come last.
    FILTER_TYPE,
    SQL_FILTER,
    CORRELATION_FILTER,
    ACTION,
    SQL_EXPRESSION,
    PARAMETERS,
    CONTENT_TYPE,
    CORRELATION_ID,
    LABEL,
    MESSAGE_ID,
    REPLY_TO,
    REPLY_TO_SESSION_ID,
    SESSION_ID,
    TO;

    private final String spelling = pascalCase(name());

    /** Returns the key that the text spells, in any case, or null. */
    static @Nullable Key of(String text) {
        return ConfigJson.constant(Key.class, text);
    }

    /** Returns the candidate that the text is most likely a misspelling of, or null if it resembles none. */
    static @Nullable Key nearest(String text, Set<Key> candidates) {
        String typed = text.replace("_", "").replace("-", "").replace(" ", "").toLowerCase(Locale.ROOT);
        Key nearest = null;
        int fewest = Integer.MAX_VALUE;
        for (Key candidate : candidates) {
            String meant = candidate.spelling.toLowerCase(Locale.ROOT);
            int tolerated = Math.min(3, 1 + meant.length() / 6);
            if (Math.abs(typed.length() - meant.length()) <= tolerated) {
                int edits = edits(typed, meant);
                if (edits <= tolerated && edits < fewest) {
                    nearest = candidate;
                    fewest = edits;
                }
            }
        }
        return nearest;
    }

    boolean listsEntities() {
        return this == NAMESPACES || this == QUEUES || this == TOPICS || this == SUBSCRIPTIONS || this == RULES;
    }

    boolean describesRule() {
        return compareTo(FILTER_TYPE) >= 0;
    }

    /** Returns the key as the file spells it, such as {@code LockDuration}. */
    @Override
    public String toString() {
        return spelling;
    }

    /** The Levenshtein distance. */
    private static int edits(String from, String to) {
        int[] row = new int[to.length() + 1];
        Arrays.setAll(row, j -> j);
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int replace = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }

    private static String pascalCase(String constant) {
        StringBuilder spelling = new StringBuilder();
        for (String word : constant.split("_", -1)) {
            spelling.append(word.charAt(0)).append(word.substring(1).toLowerCase(Locale.ROOT));
        }
        return spelling.toString();
    }
}
