package io.pocketbus.core.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** One object of the file, with its keys recognised. Reading a wrong value records a problem and carries on. */
final class Section {
    /** Parts of real files that hold no entities, however much they look like it. */
    private static final Set<Key> IRRELEVANT = Key.setOf(Key.LOGGING, Key.SAS_KEYS, Key.AUTHORIZATION_RULES);

    /** What becomes of a key that is neither known, nor misspelt, nor hiding entities. */
    enum OtherKeys {
        IGNORED,
        WARNED_OF,
        REFUSED
    }

    private final Map<Key, JsonNode> values = new HashMap<>();
    private final Place place;
    private final Problems problems;
    private final Set<Key> known;
    private final OtherKeys otherKeys;

    Section(JsonNode object, Place place, Problems problems, Set<Key> known, OtherKeys otherKeys) {
        this.place = place;
        this.problems = problems;
        this.known = known;
        this.otherKeys = otherKeys;
        takeKeys(object, place);
    }

    /** Treats the keys under the given one as this section's own, so either place reads the same. */
    Section flatten(Key wrapper) {
        JsonNode inner = values.remove(wrapper);
        if (inner != null) {
            takeKeys(inner, place.key(wrapper));
        }
        if (values.remove(wrapper) != null) {
            error(wrapper, "It is nested in another " + wrapper + ". Move its keys up.");
        }
        return this;
    }

    /** Returns the object under a key, which must be present and may hold only the given keys. */
    Section strictChild(Key key, Set<Key> keys) {
        return new Section(Objects.requireNonNull(values.get(key)), place.key(key), problems, keys, OtherKeys.REFUSED);
    }

    /** Returns the entities listed under a key, each with its {@code Properties} flattened. */
    List<Section> entities(Key list, String kind, Set<Key> keys) {
        JsonNode items = values.getOrDefault(list, JsonNodeFactory.instance.arrayNode());
        if (!items.isArray()) {
            problems.error(place.key(list), Values.expected("a list in [ ]", items));
            return List.of();
        }
        Set<Key> allKeys = Key.setOf(Key.NAME, Key.PROPERTIES);
        allKeys.addAll(keys);
        List<Section> entities = new ArrayList<>();
        for (int i = 0; i < items.size(); i++) {
            JsonNode item = items.get(i);
            String name = nameOf(item);
            Place at = name == null ? place.then(kind + " number " + (i + 1)) : place.entity(kind, name);
            if (item.isObject()) {
                entities.add(new Section(item, at, problems, allKeys, OtherKeys.WARNED_OF).flatten(Key.PROPERTIES));
            } else {
                problems.error(at, Values.expected("an object with a Name", item));
            }
        }
        return entities;
    }

    boolean has(Key key) {
        return values.containsKey(key);
    }

    @Nullable
    JsonNode raw(Key key) {
        return values.get(key);
    }

    /** Returns what the reader makes of a key's value, or null if it is absent or the reader refuses it. */
    <T> @Nullable T optional(Key key, Function<JsonNode, T> reader) {
        JsonNode value = values.get(key);
        try {
            return value == null ? null : reader.apply(value);
        } catch (IllegalArgumentException refusal) {
            problems.error(place.key(key), refusal);
            return null;
        }
    }

    <T> @Nullable T required(Key key, Function<JsonNode, T> reader) {
        if (!has(key)) {
            error(key, "It is missing.");
        }
        return optional(key, reader);
    }

    void error(Key key, String text) {
        problems.error(place.key(key), text);
    }

    void error(Key key, RuntimeException refusal) {
        problems.error(place.key(key), refusal);
    }

    private void takeKeys(JsonNode object, Place at) {
        if (!object.isObject()) {
            problems.error(at, Values.expected("an object in { }", object));
        }
        for (Map.Entry<String, JsonNode> entry : object.properties()) {
            Key key = Key.of(entry.getKey());
            JsonNode value = entry.getValue();
            if (key == null || !known.contains(key)) {
                judgeOtherKey(entry.getKey(), key, value);
            } else if (!value.isNull()) {
                JsonNode earlier = values.putIfAbsent(key, value);
                if (earlier != null && !earlier.equals(value)) {
                    error(key, "It is given twice, with different values.");
                }
            }
        }
    }

    private void judgeOtherKey(String text, @Nullable Key knownElsewhere, JsonNode value) {
        if (knownElsewhere != null && IRRELEVANT.contains(knownElsewhere)) {
            return;
        }
        Place at = place.then(Values.quote(text));
        Key meant = Key.nearest(text, known);
        if (meant != null) {
            problems.error(at, "Unknown key. Did you mean " + meant + "?");
        } else if (otherKeys == OtherKeys.REFUSED) {
            problems.error(at, "Unknown key. The keys here are " + known + ".");
        } else if (listsNamedObjects(value)
                || anyEntry(value, (key, inner) -> key.listsEntities() && listsNamedObjects(inner))) {
            problems.error(
                    at,
                    "Entities under this key would be lost. Queues and Topics belong in a namespace, Subscriptions in a topic and Rules in a subscription.");
        } else if ((knownElsewhere != null && isStructure(knownElsewhere, value))
                || anyEntry(
                        value, (key, inner) -> key.equals(Key.SQL_EXPRESSION) || key.equals(Key.CORRELATION_FILTER))) {
            problems.error(
                    at,
                    "It would have no effect here. Filters and actions belong in a subscription's Rules, and each entity needs a Name.");
        } else if (otherKeys == OtherKeys.WARNED_OF) {
            problems.warning(at, "This key has no meaning here, and is ignored.");
        }
    }

    private static boolean isStructure(Key key, JsonNode value) {
        boolean blank = value.isEmpty() && (value.isNull() || value.asText().isEmpty());
        return !blank && (key.describesRule() || key.listsEntities());
    }

    private static boolean listsNamedObjects(JsonNode value) {
        return value.isArray()
                && StreamSupport.stream(value.spliterator(), false).anyMatch(item -> nameOf(item) != null);
    }

    /** Searches the known keys at every depth. */
    private static boolean anyEntry(JsonNode value, BiPredicate<Key, JsonNode> test) {
        for (Map.Entry<String, JsonNode> entry : value.properties()) {
            Key key = Key.of(entry.getKey());
            if (key != null && test.test(key, entry.getValue())) {
                return true;
            }
        }
        for (JsonNode child : value) {
            if (anyEntry(child, test)) {
                return true;
            }
        }
        return false;
    }

    private static @Nullable String nameOf(JsonNode entity) {
        for (Map.Entry<String, JsonNode> entry : entity.properties()) {
            if (entry.getValue().isTextual() && Key.NAME.equals(Key.of(entry.getKey()))) {
                return entry.getValue().textValue();
            }
        }
        return null;
    }
}
