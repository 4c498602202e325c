package io.pocketbus.core.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pocketbus.admin.EntityKind;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.EntitySetting;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.spi.IsoDurations;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * How the settings of one kind of entity appear in the file.
 *
 * @param <O> its options
 */
final class EntityFormat<O extends EntityOptions> {
    static final EntityFormat<QueueOptions> QUEUE = new EntityFormat<>(EntityKind.QUEUE, QueueOptions.class);
    static final EntityFormat<TopicOptions> TOPIC = new EntityFormat<>(EntityKind.TOPIC, TopicOptions.class);
    static final EntityFormat<SubscriptionOptions> SUBSCRIPTION =
            new EntityFormat<>(EntityKind.SUBSCRIPTION, SubscriptionOptions.class);

    /** The emulator's defaults for these are not Azure's, so a written file always states them. */
    private static final Set<EntitySetting<?>> ALWAYS_WRITTEN = Set.of(
            EntitySetting.DEFAULT_MESSAGE_TIME_TO_LIVE,
            EntitySetting.MAX_DELIVERY_COUNT,
            EntitySetting.DUPLICATE_DETECTION_HISTORY_TIME_WINDOW);

    private final EntityKind kind;
    private final Class<O> type;

    /** Authorization rules are left out, since their keys are secrets. */
    private final List<EntitySetting<?>> settings;

    private EntityFormat(EntityKind kind, Class<O> type) {
        this.kind = kind;
        this.type = type;
        settings = kind.settings().stream()
                .filter(setting -> setting != EntitySetting.AUTHORIZATION_RULES)
                .toList();
    }

    String kind() {
        return kind.name().toLowerCase(Locale.ROOT);
    }

    O defaults() {
        return type.cast(kind.builder().build());
    }

    /** Returns the entities of this kind listed under a key, which may have the given children. */
    List<Section> listedIn(Section parent, Key list, Key... children) {
        Set<Key> keys = Key.setOf(children);
        settings.forEach(setting -> keys.add(Key.of(setting)));
        return parent.entities(list, kind(), keys);
    }

    /** Reads an entity's settings. A wrong one is recorded, and keeps its default. */
    O read(Section entity) {
        EntityOptions.Builder<?> builder = kind.builder();
        for (EntitySetting<?> setting : settings) {
            entity.optional(Key.of(setting), value -> {
                setting.setText(builder, text(setting, value));
                return builder;
            });
        }
        try {
            return type.cast(builder.build());
        } catch (IllegalArgumentException statusOfAnotherKind) {
            entity.error(Key.of(EntitySetting.STATUS), statusOfAnotherKind);
            return defaults();
        }
    }

    ObjectNode write(O options) {
        ObjectNode properties = JsonNodeFactory.instance.objectNode();
        for (EntitySetting<?> setting : settings) {
            if (ALWAYS_WRITTEN.contains(setting) || isChanged(setting, options)) {
                Object value = setting.valueIn(options);
                boolean isJsonValue = value instanceof Number || value instanceof Boolean;
                properties.set(setting.azureName(), ConfigJson.tree(isJsonValue ? value : setting.textIn(options)));
            }
        }
        return properties;
    }

    /** Returns, for each setting that is not at its default, options that change only that. */
    Map<Key, O> eachChangeAlone(O options) {
        Map<Key, O> alone = new LinkedHashMap<>();
        for (EntitySetting<?> setting : settings) {
            if (isChanged(setting, options)) {
                EntityOptions.Builder<?> builder = kind.builder();
                setting.copy(options, builder);
                alone.put(Key.of(setting), type.cast(builder.build()));
            }
        }
        return alone;
    }

    /** The file may spell a value in more ways than a setting reads, such as {@code "True"} or {@code 3.0}. */
    private static String text(EntitySetting<?> setting, JsonNode value) {
        return switch (setting.type()) {
            case FLAG -> String.valueOf(Values.flag(value));
            case INT, LONG -> String.valueOf(Values.integer(value));
            case DURATION -> IsoDurations.format(Values.duration(value));
            default -> Values.text(value);
        };
    }

    private static boolean isChanged(EntitySetting<?> setting, EntityOptions options) {
        return !Objects.equals(setting.valueIn(options), setting.defaultValue());
    }
}
