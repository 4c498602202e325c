package io.pocketbus.core.config;

import io.pocketbus.admin.CorrelationField;
import io.pocketbus.admin.EntityKind;
import io.pocketbus.admin.EntitySetting;
import io.pocketbus.core.text.EditDistance;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A key that the file can hold: one of its structure, an entity's setting or a correlation filter's field. As with an
 * enum, there is one instance of each.
 */
final class Key {
    private static final Map<String, Key> ALL = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    static final Key USER_CONFIG = define("UserConfig", false);
    static final Key LOGGING = define("Logging", false);
    static final Key NAMESPACES = define("Namespaces", false);
    static final Key SAS_KEYS = define("SasKeys", false);
    static final Key AUTHORIZATION_RULES = define("AuthorizationRules", false);
    static final Key QUEUES = define("Queues", false);
    static final Key TOPICS = define("Topics", false);
    static final Key SUBSCRIPTIONS = define("Subscriptions", false);
    static final Key RULES = define("Rules", false);
    static final Key NAME = define("Name", false);
    static final Key PROPERTIES = define("Properties", false);
    static final Key TYPE = define("Type", false);
    static final Key VALUE = define("Value", false);
    static final Key FILTER_TYPE = define("FilterType", true);
    static final Key SQL_FILTER = define("SqlFilter", true);
    static final Key CORRELATION_FILTER = define("CorrelationFilter", true);
    static final Key ACTION = define("Action", true);
    static final Key SQL_EXPRESSION = define("SqlExpression", true);
    static final Key PARAMETERS = define("Parameters", true);

    static {
        for (EntityKind kind : EntityKind.values()) {
            kind.settings().forEach(setting -> define(setting.azureName(), false));
        }
        for (CorrelationField field : CorrelationField.values()) {
            define(field.azureName(), true);
        }
    }

    private final String spelling;
    private final boolean describesRule;

    private Key(String spelling, boolean describesRule) {
        this.spelling = spelling;
        this.describesRule = describesRule;
    }

    static Key of(EntitySetting<?> setting) {
        return Objects.requireNonNull(of(setting.azureName()));
    }

    static Key of(CorrelationField field) {
        return Objects.requireNonNull(of(field.azureName()));
    }

    /** Returns the key that the text spells, in any case, or null. */
    static @Nullable Key of(String text) {
        return ALL.get(text.trim());
    }

    /** Returns a set that can grow, and that keeps its order so that a problem always reads the same. */
    static Set<Key> setOf(Key... keys) {
        return new LinkedHashSet<>(Arrays.asList(keys));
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
                int edits = EditDistance.between(typed, meant);
                if (edits <= tolerated && edits < fewest) {
                    nearest = candidate;
                    fewest = edits;
                }
            }
        }
        return nearest;
    }

    boolean describesRule() {
        return describesRule;
    }

    boolean listsEntities() {
        return List.of(NAMESPACES, QUEUES, TOPICS, SUBSCRIPTIONS, RULES).contains(this);
    }

    /** Returns the key as the file spells it, such as {@code LockDuration}. */
    @Override
    public String toString() {
        return spelling;
    }

    private static Key define(String spelling, boolean describesRule) {
        ALL.putIfAbsent(spelling, new Key(spelling, describesRule));
        return Objects.requireNonNull(ALL.get(spelling));
    }
}
