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
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A key that the file can hold: one of its structure, an entity's setting or a correlation filter's field.
 *
 * @param spelling the key as the file spells it, such as {@code LockDuration}
 * @param describesRule whether it is part of a rule
 */
record Key(String spelling, boolean describesRule) {
    private static final Map<String, Key> ALL = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    static final Key USER_CONFIG = add(new Key("UserConfig", false));
    static final Key LOGGING = add(new Key("Logging", false));
    static final Key NAMESPACES = add(new Key("Namespaces", false));
    static final Key SAS_KEYS = add(new Key("SasKeys", false));
    static final Key AUTHORIZATION_RULES = add(new Key("AuthorizationRules", false));
    static final Key QUEUES = add(new Key("Queues", false));
    static final Key TOPICS = add(new Key("Topics", false));
    static final Key SUBSCRIPTIONS = add(new Key("Subscriptions", false));
    static final Key RULES = add(new Key("Rules", false));
    static final Key NAME = add(new Key("Name", false));
    static final Key PROPERTIES = add(new Key("Properties", false));
    static final Key TYPE = add(new Key("Type", false));
    static final Key VALUE = add(new Key("Value", false));
    static final Key FILTER_TYPE = add(new Key("FilterType", true));
    static final Key SQL_FILTER = add(new Key("SqlFilter", true));
    static final Key CORRELATION_FILTER = add(new Key("CorrelationFilter", true));
    static final Key ACTION = add(new Key("Action", true));
    static final Key SQL_EXPRESSION = add(new Key("SqlExpression", true));
    static final Key PARAMETERS = add(new Key("Parameters", true));

    static {
        for (EntityKind kind : EntityKind.values()) {
            kind.settings().forEach(setting -> add(of(setting)));
        }
        for (CorrelationField field : CorrelationField.values()) {
            add(of(field));
        }
    }

    static Key of(EntitySetting<?> setting) {
        return new Key(setting.azureName(), false);
    }

    static Key of(CorrelationField field) {
        return new Key(field.azureName(), true);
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

    boolean listsEntities() {
        return List.of(NAMESPACES, QUEUES, TOPICS, SUBSCRIPTIONS, RULES).contains(this);
    }

    @Override
    public String toString() {
        return spelling;
    }

    private static Key add(Key key) {
        ALL.put(key.spelling, key);
        return key;
    }
}
